//! What the request changes in each source.

use adtbox_sdk::serde_json::json;
use adtbox_sdk::{Result, tools};

use super::{TRANSPORT, settle};
use crate::diff::objects::Changed;
use crate::diff::{self, Baseline, ObjectDiff};
use crate::review::comparison::Comparison;
use crate::review::model::{Check, Review, SourceId, is_blank};

pub fn compare(review: &mut Review, comparable: &[Changed]) {
    let due = review.due(Check::Diff);
    if !due.is_empty() {
        let compared = diffs(review, comparable).map(|diffs| diffs.into_iter().for_each(|diff| record(review, diff)));
        settle(review, Check::Diff, &due, compared);
    }
}

fn diffs(review: &Review, comparable: &[Changed]) -> Result<Vec<ObjectDiff>> {
    // The tool cuts its diffs short. An empty page from it shows that the user may see them.
    tools::call(TRANSPORT, &json!({ "action": "diff", "id": review.id, "offset": u32::MAX }))?;
    diff::of_objects(&review.request, comparable)
}

fn record(review: &mut Review, ObjectDiff { object, parts, .. }: ObjectDiff) {
    let Some(object) = object else { return };
    for part in parts {
        let id = SourceId { object: object.clone(), part: part.part };
        let Some(holder) = review.holder_of(&id).map(|at| &mut review.objects[at]) else { continue };
        if part.baseline_status == Baseline::Unavailable {
            holder.add_gap(Check::Diff, part.note.unwrap_or_else(|| "its versions cannot be read".to_owned()));
        } else if let Some(source) = holder.sources.iter_mut().find(|source| source.id == id)
            && !(part.before.is_empty() && is_blank(&part.after))
        {
            source.comparison = Some(Comparison::new(&part, source.active.as_deref()));
        }
    }
}
