//! Files as people and their tools really save them.
