# From the source, at the repository's root:
#   docker build --file deploy/Dockerfile --tag redian .
# Around a Linux binary that you have already, in a folder FOLDER:
#   docker build --file deploy/Dockerfile --tag redian --target prebuilt FOLDER
ARG RUST_IMAGE=rust:1-bookworm
ARG RUNTIME_IMAGE=debian:bookworm-slim

FROM ${RUNTIME_IMAGE} AS runtime
# A worker checks its coordinator's certificate against these.
RUN test -s /etc/ssl/certs/ca-certificates.crt || \
    (apt-get update && apt-get install --yes --no-install-recommends ca-certificates && rm -r /var/lib/apt/lists)
# A new volume takes its owner from this folder.
RUN install -d -o 10001 -g 10001 /var/lib/redian
USER 10001:10001
EXPOSE 7878
ENTRYPOINT ["/usr/local/bin/redian"]

# Docker without BuildKit runs every stage that precedes its target. So this one comes before
# `build`, and its patterns also match in the source, which has the licence and no binary.
FROM runtime AS prebuilt
COPY redia[n] LICENSE-MI[T] /usr/local/bin/

FROM ${RUST_IMAGE} AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM runtime
COPY --from=build /source/target/release/redian /usr/local/bin/redian
