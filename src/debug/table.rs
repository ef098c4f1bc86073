use std::fmt;

use hecs::Entity;

use super::explanation::{Appraisal, Explanation};

const DEFAULT_LINES: usize = 20;

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let most = f.precision().unwrap_or(DEFAULT_LINES);
        let mut lines = self.summary();
        if !self.candidates.is_empty() {
            lines.push(String::new());
            lines.extend(self.table(most));
        }
        f.write_str(&lines.join("\n"))
    }
}

impl Explanation {
    fn name(&self, entity: Entity) -> String {
        self.candidate(entity).map_or_else(|| format!("{entity:?}"), |candidate| candidate.name.clone())
    }

    fn summary(&self) -> Vec<String> {
        let target = self.target.map_or("none".to_owned(), |target| self.name(target));
        let profile = self.profile.as_ref().map_or(String::new(), |name| format!(", by profile `{name}`"));
        let mut lines = vec![format!("target: {target}{profile}")];
        lines.extend(self.mistakes.iter().map(|mistake| format!("mistake: {mistake}")));
        lines.extend(self.tally_of_rejections().map(|tally| format!("no candidate: {tally}")));
        lines.extend(self.findings.iter().map(|finding| format!("warning: {}", finding.message)));
        lines.extend(self.passed_over.map(|why| match self.best {
            Some(best) => format!("passed over: {} is the best, but {}", self.name(best), why.in_words()),
            None => format!("kept: the target is no candidate, but {}", why.in_words()),
        }));
        lines.extend(self.waiting_order.map(|order| format!("order: the one on {} waits", self.name(order))));
        if self.target.is_some() && !self.can_hit {
            let why = self.why_not.map_or(String::new(), |why| format!("; {}", why.in_words()));
            lines.push(format!("does not fire: the target cannot be hit from here{why}"));
        }
        lines.extend(self.abilities.iter().map(|preview| {
            let when = if preview.automatic { "" } else { ", if cast" };
            format!("ability `{}`{when}: {}", preview.ability, preview.report)
        }));
        lines.iter().map(|line| printable(line)).collect()
    }

    /// How many each rule rejected, in the order of the table, if that is why nothing was found.
    fn tally_of_rejections(&self) -> Option<String> {
        if self.target.is_some() || self.best.is_some() || self.candidates.is_empty() {
            return None;
        }
        let mut counts = Vec::<(&str, usize)>::new();
        for ruled_out in self.candidates.iter().flat_map(|line| &line.rejected_by) {
            match counts.iter_mut().find(|(rule, _)| *rule == ruled_out.rule) {
                Some((_, count)) => *count += 1,
                None => counts.push((&ruled_out.rule, 1)),
            }
        }
        let mut parts: Vec<_> = counts.iter().map(|(rule, count)| format!("{count} by {rule}")).collect();
        if self.unlisted > 0 {
            parts.push(format!("{} more out of range", self.unlisted));
        }
        Some(format!("rejected {}", parts.join(", ")))
    }

    fn table(&self, most: usize) -> Vec<String> {
        let is_shown = |(at, line): &(usize, &Appraisal)| *at < most || self.target == Some(line.entity);
        let shown: Vec<_> =
            self.candidates.iter().enumerate().filter(is_shown).map(|(_, line)| line).collect();
        let mut heads = vec!["  name".to_owned(), "away".to_owned(), "score".to_owned()];
        heads.extend(self.policies.iter().map(|policy| printable(&policy.policy)));
        let mut weights = vec!["  (weight)".to_owned(), String::new(), String::new()];
        weights.extend(self.policies.iter().map(|policy| policy.weight.to_string()));

        let mut rows = vec![(heads, String::new())];
        rows.extend((!self.policies.is_empty()).then_some((weights, String::new())));
        rows.extend(shown.iter().map(|line| (self.cells(line), printable(&remarks(line)))));
        let mut lines = align(&rows);
        let left_out = self.candidates.len() - shown.len() + self.unlisted;
        lines.extend((left_out > 0).then(|| format!("  and {left_out} more")));
        lines
    }

    fn cells(&self, line: &Appraisal) -> Vec<String> {
        let mark = if self.target == Some(line.entity) { '*' } else { ' ' };
        let distance = line.distance.map_or("?".to_owned(), |distance| {
            if distance < 1e7 { format!("{distance:.2}") } else { format!("{distance:.2e}") }
        });
        let numbers = line.score.iter().chain(&line.ratings).map(|number| format!("{number:.2}"));
        [format!("{mark} {}", printable(&line.name)), distance].into_iter().chain(numbers).collect()
    }
}

fn remarks(line: &Appraisal) -> String {
    if let Some(ruled_out) = &line.rejected_by {
        return format!("rejected by {ruled_out}");
    }
    let remarks = [
        line.saturated.then(|| "saturated".to_owned()),
        (!line.can_hit).then(|| "beyond weapon range".to_owned()),
        line.tier.map(|tier| format!("tier {tier}")),
    ];
    remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// Lines up the cells of each row, and ends it with its remark. The first row has every column.
fn align(rows: &[(Vec<String>, String)]) -> Vec<String> {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|(cells, _)| cells.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..rows[0].0.len()).map(width).collect();
    let line = |(cells, remark): &(Vec<String>, String)| {
        let mut line = String::new();
        for (column, (cell, width)) in cells.iter().zip(&widths).enumerate() {
            // Not by a format's width, which is limited where the length of a name is not.
            let padding = " ".repeat(width - cell.chars().count());
            line.extend(if column == 0 { [cell, &padding, "  "] } else { [&padding, cell, "  "] });
        }
        (line + remark).trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// Escapes control characters, so that a name can neither break the table nor steer a terminal.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_control() { shown.extend(letter.escape_default()) } else { shown.push(letter) }
    }
    shown
}
