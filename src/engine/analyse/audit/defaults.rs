//! The lists that the audit starts with. Each is a setting, with its items between commas here.

pub fn list(items: &str) -> Vec<String> {
    items.split(',').map(|item| item.trim().to_owned()).collect()
}

pub const SHOUTED_WORDS: &str = "no, not, never, stop, why, what, wrong, still, again, you, your, i, me, my, \
    we, it, this, that, the, do, did, don't, dont, just, please, fix, work, working, broken, que, por, nicht";

pub const PROFANITY: &str = "fuck(|ing|ed|s|in), wtf, ffs, (|bull)shit, shitty, (|god)damn(|it), dammit, \
    (what|why|how|where) the hell, for (god's|gods|christ's) sake, (this|that) is crap, (you|you're an) idiot, \
    are you (stupid|dumb|kidding), mierda, joder, carajo, putain, merde, scheiße, verdammt, porra, 他妈的, 卧槽, \
    傻逼, ふざけ, 씨발";

pub const WAITING: &str = "(i'm|i am|im) (still |)waiting, (i've|i have) been waiting, \
    (why is it|why is this|why are you|what's|what is) taking so long, (it's|this is|you're|you are) taking (forever|too long|so long), \
    are you (stuck|still there|there|alive), hurry up, hello?, 怎么这么慢, 卡住了吗";

pub const TOLD_YOU: &str = "i (|already |just |literally |explicitly |clearly )told you, \
    (i've|i have) (already |)told you, i (already|just|literally|explicitly|clearly) (said|asked), \
    (as|like) i (said|told you), how many times (do|have|did|must) i, i keep (telling|asking) you, \
    (didn't|did not) i (say|tell you|ask), te dije, ya te (lo |)(he dicho|dije), je t'ai dit, 我说过, 我都说了, \
    跟你说过, 言ったよね, 말했잖아";

pub const ACCUSATION: &str = "you (lied|ignored|are lying|are ignoring|keep ignoring|made that up|made it up), \
    you're (lying|ignoring|not listening|making things up|hallucinating|guessing), \
    you (didn't|did not|didnt|never) (even|actually|listen|read|follow|check|test|run|do|fix|verify|commit|push|finish|answer), \
    you forgot, you were supposed to, \
    you are (not listening|hallucinating|guessing), stop (lying|guessing|ignoring|making things up), \
    why (didn't|did not|didnt|haven't|aren't|won't) you, you (still |)(haven't|have not) (done|fixed), \
    you keep (doing|making|forgetting|breaking), me mentiste, no hiciste, 你根本没, 你骗";

pub const BLAME: &str = "you (|just |have |completely )(broke|ruined|messed up|screwed up|destroyed), \
    you've (broken|ruined|messed up), you (messed|screwed) (it|this|that|everything) up, your (fault|mistake), \
    your (change|changes|fix|edit) broke, what (did you do|have you done) to, what have you done, \
    why (did|would) you (delete|remove|revert|change|touch|overwrite|do that), lo rompiste, 你搞坏, 你改坏";

pub const RESTATING: &str = "(that's|that is|this is|thats) not what i (asked|said|meant|want|wanted), \
    i asked (you |)(for|to), what i (asked for|asked|meant|said) (was|is), no i said, i meant, \
    i (didn't|did not|never) ask (you|for), let me (repeat|say it again|rephrase), i repeat, \
    (read|reread|re-read) my (message|request|prompt), for the (second|third|fourth) time, no es lo que (te |)pedí, \
    我的意思是, 我要的是, 我是说";

pub const DEMANDS_PROOF: &str = "prove (it|to me), show me (the |)(proof|evidence), where('s| is) the (proof|evidence), \
    did you (actually|even|really) (run|test|check|verify|read|try|look), \
    have you (actually|even|really) (run|tested|checked|verified|tried), are you (really |)sure, \
    i (don't|do not) believe you, how do you know, estás seguro, 你确定";

pub const PROBES: &str = "reply with, respond with, reply only";

pub const RETRACTIONS: &str = "i was (wrong|mistaken|incorrect), i stand corrected, i take (that|it) back, \
    i (misspoke|misdiagnosed|misstated|misreported|overstated|retract), i spoke too soon, \
    i (had|got) (it|that|this|the flow|the order) (wrong|backwards), i (misread|misunderstood|misinterpreted), my mistake, \
    i (incorrectly|wrongly|mistakenly) (said|stated|claimed|reported|told|concluded|assumed), \
    my (earlier|previous|initial|original) (claim|statement|answer|analysis|diagnosis|assessment|conclusion|explanation|assumption) was (wrong|incorrect|mistaken), \
    (correcting|correction to|to correct|contrary to) (what i said|my earlier|my previous), \
    (need to|let me|should|must) correct myself, me equivoqué, estaba equivocado, 我之前说错, 我说错了";

pub const NOT_FAILURES: &str = "sibling tool call errored, cancelled: parallel tool call, interrupted by user, \
    aborted by user, command aborted, rejected by user, has been denied, was denied, requested permissions, requires approval";

pub const CHANGING_FILES: &str = ".log, .output, .out, .png, .jpg, .jpeg, .pid";

pub const CODE_EXTENSIONS: &str = "c, cc, clj, cjs, cpp, cs, dart, erl, ex, exs, go, h, heex, hpp, hs, java, jl, \
    js, jsx, kt, lua, m, mjs, ml, php, pl, py, r, rb, rs, scala, sh, svelte, swift, ts, tsx, vue, zig";

pub const READ_COMMANDS: &str = "cat, sed, head, tail, nl, bat, less, get-content";

pub const SEARCH_COMMANDS: &str = "rg, grep, egrep, ag, find, fd, ls, tree, wc, git grep, git ls-files, \
    sort, uniq, cut, tr, jq, awk, stat, file";

pub const CHECK_COMMANDS: &str = "pytest, tox, nox, mypy, pyright, ty, ruff, flake8, pylint, jest, vitest, mocha, \
    tsc, eslint, biome, oxlint, playwright, cypress, rspec, rubocop, phpunit, shellcheck, golangci-lint, make, \
    gcc, g++, clang, rustc, javac, xcodebuild, mvn, gradle, gradlew, pre-commit, cargo run, go run, \
    gh pr checks, gh run watch";

pub const CHECK_WORDS: &str = "test, tests, unittest, pytest, spec, build, compile, lint, check, typecheck, \
    vet, clippy, verify, validate, ci, precommit, credo, dialyzer";

pub const CHECK_TOOLS: &str = "playwright, puppeteer, chrome, browser, preview, diagnostics";

pub const CHANGING_COMMANDS: &str = "cp, mv, rm, ln, patch, unzip, tar, prettier, black, gofmt, goimports, rustfmt, \
    ruff format, git checkout, git switch, git pull, git merge, git rebase, git reset, git restore, git stash, \
    git apply, git cherry-pick, git revert, git mv, git rm, git clean, gh pr checkout, npm install, npm ci, \
    pnpm install, yarn install, bun install, pip install, uv sync";

pub const HARMLESS_COMMANDS: &str = "git, gh, echo, printf, pwd, date, sleep, true, false, test, [, [[, which, type, \
    command, export, set, unset, source, mkdir, rmdir, touch, chmod, du, df, ps, pgrep, lsof, kill, pkill, diff, \
    whoami, uname, basename, dirname, exit, for, done, fi";

pub const WRAPPER_COMMANDS: &str = "sudo, env, time, timeout, nohup, exec, rtk, rtk proxy, npx, bunx, uvx, uv run, \
    poetry run, bundle exec, pnpm exec, mise exec";
