//! Two columns of names and strata, as they are typed or as a spreadsheet saves them.

pub const SEPARATORS: [char; 3] = [',', '\t', ';'];
const NAME_HEADINGS: &[&str] = &["task", "tasks", "name", "task name", "title", "id", "ticket", "issue"];
const STRATUM_HEADINGS: &[&str] = &["stratum", "strata", "category", "type", "kind", "group"];
const TWO_COLUMNS: &str = "needs just two columns, the name and then the stratum";
/// How many lines a sheet may have above its headings.
const TITLE_LINES: usize = 2;
/// With the separator's line and the headings.
pub const MOST_LINES_ABOVE_ROWS: usize = TITLE_LINES + 2;
/// Bounds the memory of a line of nothing but separators.
const MOST_CELLS: usize = 128;

pub struct Table<'a> {
    /// Each with the number of its line.
    pub rows: &'a [(usize, &'a str)],
    separator: char,
}

impl<'a> Table<'a> {
    /// The last separator of the first line is that of all. The error holds words that follow the text's name.
    pub fn of(lines: &'a [(usize, &'a str)]) -> Result<Self, String> {
        // Excel names it on a line of its own.
        let hint = lines.first().and_then(|(_, line)| line.strip_prefix("sep="));
        let lines = &lines[usize::from(hint.is_some())..];
        let from = |start: usize| {
            let (number, first) = lines.get(start).copied().unwrap_or_default();
            let separator = hint.unwrap_or(first).chars().rfind(|it| SEPARATORS.contains(it)).unwrap_or(',');
            let table = Self { rows: &lines[start..], separator };
            let headings: Vec<_> = table.cells(first).iter().map(|cell| cell.trim().to_lowercase()).collect();
            (table, number, headings)
        };
        let is_name = |heading: &String| NAME_HEADINGS.contains(&&**heading);
        let is_stratum = |heading: &String| STRATUM_HEADINGS.contains(&&**heading);
        // Below a title, only the second heading tells: a task may well be called "title".
        let is_headed = |&start: &usize| matches!(&from(start).2[..], [_, stratum] if is_stratum(stratum));
        let start = (0..lines.len()).take(TITLE_LINES + 1).find(is_headed).unwrap_or(0);
        let (table, number, headings) = from(start);
        match &headings[..] {
            [name, _] if start > 0 && !is_name(name) && from(0).2.len() == 2 => Err(format!(
                ", line {number}: may be a task or the headings; put the headings on the first line"
            )),
            [name, stratum] if is_name(name) || is_stratum(stratum) => {
                Ok(Self { rows: &table.rows[1..], ..table })
            }
            [first, ..] if is_name(first) || headings.iter().any(is_stratum) => {
                Err(format!(", line {number}: {TWO_COLUMNS}"))
            }
            _ => Ok(table),
        }
    }

    /// The error holds words that follow the line's number.
    pub fn pair(&self, line: &str) -> Result<(String, String), String> {
        // In a typed name, a space follows each comma. A spreadsheet would have put such a name in quotes.
        let is_prose =
            |rest: &[String]| self.separator == ',' && rest.iter().all(|cell| cell.starts_with(' '));
        match &self.cells(line)[..] {
            [name, stratum] => Ok((name.clone(), stratum.clone())),
            [name @ .., stratum] if name.len() > 1 && is_prose(&name[1..]) => {
                Ok((name.join(","), stratum.clone()))
            }
            [] | [_] => Err(format!("needs a name, a {} and a stratum", self.separator_name())),
            _ => Err(TWO_COLUMNS.into()),
        }
    }

    fn separator_name(&self) -> &'static str {
        match self.separator {
            ',' => "comma",
            ';' => "semicolon",
            _ => "tab",
        }
    }

    /// From the first that is filled to the last.
    fn cells(&self, line: &str) -> Vec<String> {
        let mut reader = csv::ReaderBuilder::new();
        let mut reader =
            reader.has_headers(false).delimiter(self.separator as u8).from_reader(line.as_bytes());
        let row = reader.records().flatten().next().unwrap_or_default();
        let is_blank = |cell: &str| cell.trim().is_empty();
        let mut cells: Vec<_> =
            row.iter().skip_while(|cell| is_blank(cell)).take(MOST_CELLS).map(str::to_owned).collect();
        cells.truncate(cells.iter().rposition(|cell| !is_blank(cell)).map_or(0, |last| last + 1));
        cells
    }
}
