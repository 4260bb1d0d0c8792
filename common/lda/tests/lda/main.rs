mod counts;
mod inference;
mod planted;
mod support;
mod training;
