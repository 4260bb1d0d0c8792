//! What the user changed in a RUN, and the model as those changes leave it.
