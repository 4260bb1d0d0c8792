//! Latent Dirichlet allocation on integers.
