# One coordinator and four workers. docs/cluster.md is the manual.

x-redian: &redian
  image: ${REDIAN_IMAGE:-redian}
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    REDIAN_TOKEN: ${REDIAN_TOKEN:?set it to a secret, such as the output of openssl rand -hex 32}
    REDIAN_LOG: ${REDIAN_LOG:-info}
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

services:
  coordinator:
    <<: *redian
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args: [RUST_IMAGE, RUNTIME_IMAGE]
    command: coordinator --state /var/lib/redian --listen 0.0.0.0:7878 --metrics-listen 0.0.0.0:7879
    ports:
      - ${REDIAN_PUBLISH:-127.0.0.1:7878}:7878
      - ${REDIAN_PUBLISH_METRICS:-127.0.0.1:7879}:7879
    networks: [default, workers]
    volumes:
      - state:/var/lib/redian
    healthcheck:
      test: [CMD, redian, health, --coordinator, "127.0.0.1:7878"]
      interval: 5s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *redian
    command: >-
      worker --coordinator http://coordinator:7878 --health-listen 127.0.0.1:7878
      --threads ${REDIAN_WORKER_THREADS:-2}
    deploy:
      replicas: 4
    depends_on: [coordinator]
    networks: [workers]
    healthcheck:
      test: [CMD, redian, health, --coordinator, "127.0.0.1:7878"]
      interval: 5s
      timeout: 10s
      start_period: 30s

networks:
  # Workers need to reach nothing but the coordinator.
  workers:
    internal: true

volumes:
  state:
