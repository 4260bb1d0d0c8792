//! The whole job in a browser, served to this machine alone.
