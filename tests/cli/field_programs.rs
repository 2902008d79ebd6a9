//! Submissions as people really hand them in.
