mod counts;
mod inference;
mod planted;
mod sampled;
mod sentences;
mod support;
mod training;
