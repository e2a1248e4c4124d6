//! Names a project after its working directory.

pub const UNKNOWN: &str = "(no project)";

/// Folders that people keep their repositories in.
const SHARED: &[&str] = &["code", "dev", "git", "projects", "repos", "src", "work", "workspace"];

/// The directory's name, or the repository's if the directory is in one of its worktrees.
pub fn name(cwd: &str) -> Option<&str> {
    let parts: Vec<&str> = cwd.split(['/', '\\']).filter(|part| !part.is_empty()).collect();
    let is_bare = |folder| matches!(folder, "worktrees" | ".worktrees" | "git-worktrees");
    let repository = (0..parts.len()).find_map(|start| match parts[start..] {
        // These tools keep worktrees in the home folder, under the repository's name.
        [".codex", "worktrees", _, repository, ..]
        | [".cursor", "worktrees", repository, ..]
        | ["conductor", "workspaces", repository, ..]
        | [".claude-worktrees", repository, _, ..] => Some(repository),
        // One folder for the worktrees of many repositories.
        ["Users" | "home", _, folder, repository, ..] if is_bare(folder) => Some(repository),
        [parent, folder, repository, ..]
            if start > 0 && SHARED.contains(&&*parent.to_lowercase()) && is_bare(folder) =>
        {
            Some(repository)
        }
        [repository, ".claude" | ".git", "worktrees", _, ..]
        | [repository, ".worktrees" | ".conductor" | ".trees", _, ..] => Some(repository),
        [repository, "worktrees", _, ..] if !repository.starts_with('.') => Some(repository),
        [folder, _, ..] => [".worktrees", "-worktrees", "_worktrees"]
            .iter()
            .find_map(|suffix| folder.strip_suffix(suffix))
            .filter(|repository| !repository.is_empty() && *repository != ".claude"),
        _ => None,
    });
    repository.or(parts.last().copied())
}

#[cfg(test)]
mod tests {
    use super::name;

    #[test]
    fn worktrees_fold_into_their_project() {
        for cwd in [
            "/home/ana/shop",
            "/home/ana/shop/.claude/worktrees/fix-cart",
            "/home/ana/shop/.worktrees/2/web",
            "/home/ana/shop.worktrees/fix-cart",
            "/home/ana/.codex/worktrees/9f3a/shop",
            "/Users/ana/worktrees/shop",
            "/Users/ana/.worktrees/shop/fix-cart",
            "/Users/ana/git-worktrees/shop",
            "/Users/ana/Code/worktrees/shop/fix-cart",
            "/Users/ana/Code/shop/worktrees/fix-cart",
            "/Users/ana/conductor/workspaces/shop/lima",
        ] {
            assert_eq!(name(cwd), Some("shop"), "{cwd}");
        }
    }

    #[test]
    fn a_container_may_have_its_repository_at_the_top() {
        assert_eq!(name("/workspace/.worktrees/fix-cart"), name("/workspace"));
    }

    #[test]
    fn a_windows_path_keeps_its_spaces() {
        assert_eq!(name(r"D:\OneDrive - Team\My App\"), Some("My App"));
    }
}
