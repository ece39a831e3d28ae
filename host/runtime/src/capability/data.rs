//! `data`: table rows.

use adtbox_adt::Result;
use adtbox_adt::reply::data::{Column, Table};
use adtbox_policy::{Condition, DataRequest};

use super::Answer;
use super::wit::data;
use crate::sandbox::Guest;

impl data::Host for Guest {
    async fn query(
        &mut self,
        source: String,
        columns: Vec<String>,
        conditions: Vec<data::Condition>,
        max_rows: u32,
    ) -> Answer<data::Table> {
        let conditions: Vec<_> = conditions
            .into_iter()
            .map(|data::Condition { column, operator, values }| Condition { column, operator, values })
            .collect();
        let request = DataRequest::query(&self.call.authority, &source, &columns, &conditions, max_rows);
        self.answer_rows(request).await
    }

    async fn contents(&mut self, source: String, filter: Option<String>, max_rows: u32) -> Answer<data::Table> {
        let request = DataRequest::contents(&self.call.authority, &source, filter.as_deref(), max_rows);
        self.answer_rows(request).await
    }

    async fn sql(&mut self, statement: String, max_rows: u32) -> Answer<data::Table> {
        self.answer_rows(DataRequest::sql(&statement, max_rows)).await
    }
}

impl Guest {
    async fn answer_rows(&mut self, request: Result<DataRequest>) -> Answer<data::Table> {
        let table = self.call.read_rows(request).await;
        self.answer(table.map(to_wire))
    }
}

fn to_wire(Table { columns, total_rows, milliseconds, executed }: Table) -> data::Table {
    let columns = columns.into_iter().map(|Column { name, kind, values }| data::Column { name, kind, values });
    data::Table { columns: columns.collect(), total_rows, milliseconds, executed }
}
