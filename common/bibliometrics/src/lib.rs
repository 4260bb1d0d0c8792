//! Who publishes in a field, where, what they cite, and the networks of these.
