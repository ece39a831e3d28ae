//! Table rows.

use adtbox_adt::reply::data::Table;

use crate::xml;

fn table(name: &str) -> Table {
    Table::parse(xml(&format!("datapreview/{name}"))).unwrap()
}

#[test]
fn columns_become_rows_with_their_entities_resolved() {
    let clients = table("freestyle-t000");
    assert_eq!((clients.total_rows, clients.milliseconds, clients.len()), (Some(2), Some(0.096), 2));
    assert!(clients.executed.as_ref().unwrap().starts_with("SELECT * FROM T000 "));
    assert_eq!(clients.names().take(3).collect::<Vec<_>>(), ["MANDT", "MTEXT", "ORT01"]);
    let cells: Vec<_> = clients.rows().map(|row| ["MANDT", "ORT01", "ADRNR"].map(|name| row.get(name))).collect();
    assert_eq!(cells, [["000", "Walldorf & Brno < London", ""], ["001", "Walldorf", ""]]);
}

#[test]
fn the_total_may_be_absent_or_zero_beside_rows() {
    let clients = table("freestyle-no-total");
    assert_eq!(clients.total_rows, None);
    assert_eq!(clients.columns[0].values, ["000", "001", "002", "003"]);
    let count = table("freestyle-count-zero");
    assert_eq!((count.total_rows, count.rows().next().unwrap().get("COUNT")), (Some(0), "0"));
}

#[test]
fn numbers_lose_their_padding_and_keep_every_digit() {
    let bookings = table("ddic-typed");
    assert_eq!((bookings.total_rows, bookings.len()), (Some(0), 3));
    let first = bookings.rows().next().unwrap();
    assert_eq!(
        ["BOOKING_UUID", "BOOKING_ID", "BOOKING_DATE", "FLIGHT_PRICE", "LOCAL_LAST_CHANGED_AT"].map(|it| first.get(it)),
        ["608B18E09B6AAE4217000C02EA89A7D9", "0005", "20210524", "438.00", "20200716033718.0000000"]
    );
}
