//! Walker's alias method: a draw from fixed weights in constant time.

use std::hint::select_unpredictable;

use crate::random::Stream;

/// One of a table's equally likely columns, shared by two topics.
#[derive(Debug, Clone, Copy)]
pub(super) struct Column {
    /// The part of the column that belongs to `topic`.
    own: f32,
    topic: u16,
    other: u16,
}

/// Appends a table for these topics and weights, and gives the weights' sum.
pub(super) fn append(
    columns: &mut Vec<Column>,
    weights: impl Iterator<Item = (usize, f32)>,
    order: &mut Vec<u16>,
) -> f32 {
    let start = columns.len();
    columns.extend(weights.map(|(topic, own)| Column {
        own,
        topic: topic as u16,
        other: topic as u16,
    }));
    let table = &mut columns[start..];
    let total: f32 = table.iter().map(|column| column.own).sum();
    let scale = table.len() as f32 / total;
    // Short columns fill `order` from the front, and tall ones from the back.
    order.resize(table.len(), 0);
    let (mut shorts, mut tall) = (0, table.len());
    for (index, column) in table.iter_mut().enumerate() {
        column.own *= scale;
        (order[shorts], order[tall - 1]) = (index as u16, index as u16);
        shorts += usize::from(column.own < 1.0);
        tall -= usize::from(column.own >= 1.0);
    }
    // A tall column that has given too much becomes the last of the short ones.
    let mut short = 0;
    while short < tall && tall < table.len() {
        let (taker, giver) = (usize::from(order[short]), usize::from(order[tall]));
        table[taker].other = table[giver].topic;
        table[giver].own -= 1.0 - table[taker].own;
        tall += usize::from(table[giver].own < 1.0);
        short += 1;
    }
    total
}

#[inline(always)]
pub(super) fn draw(table: &[Column], stream: &mut Stream) -> u16 {
    let column = &table[stream.below(table.len())];
    select_unpredictable(stream.unit() < column.own, column.topic, column.other)
}
