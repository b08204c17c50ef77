# Three brokers, two of each service, and a proxy. See docs/operations.md.
#   deploy/make-secrets > .env && docker compose up --build --wait
name: tideline

x-container: &container
  build: {context: ., target: tideline}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  logging: {driver: local}

x-broker: &broker
  <<: *container
  command: [broker]
  stop_grace_period: 30s
  healthcheck:
    test: [CMD, bash, -c, "</dev/tcp/$$KAFKA_HOST/9092"]
    interval: 5s
    start_period: 2m

x-broker-environment: &broker-environment
  KAFKA_PORT: 9092
  KAFKA_CONTROLLER_PORT: 9093
  KAFKA_VOTERS: 1@broker-1:9093,2@broker-2:9093,3@broker-3:9093
  KAFKA_DATA: /data/kafka
  KAFKA_CLUSTER_ID: ${KAFKA_CLUSTER_ID:?run deploy/make-secrets > .env}
  KAFKA_ADMIN_PASSWORD: &admin-password ${KAFKA_ADMIN_PASSWORD:?run deploy/make-secrets > .env}
  KAFKA_INGEST_PASSWORD: &ingest-password ${KAFKA_INGEST_PASSWORD:?run deploy/make-secrets > .env}
  KAFKA_PROJECTOR_PASSWORD: &projector-password ${KAFKA_PROJECTOR_PASSWORD:?run deploy/make-secrets > .env}
  KAFKA_GATEWAY_PASSWORD: &gateway-password ${KAFKA_GATEWAY_PASSWORD:?run deploy/make-secrets > .env}
  KAFKA_WEBHOOKS_PASSWORD: &webhooks-password ${KAFKA_WEBHOOKS_PASSWORD:?add one to .env, as deploy/make-secrets does}
  KAFKA_READER_PASSWORD: ${KAFKA_READER_PASSWORD:?run deploy/make-secrets > .env}

x-service: &service
  <<: *container
  depends_on:
    prepare-kafka: {condition: service_completed_successfully}
  healthcheck:
    test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/readyz"]
    interval: 5s
    timeout: 3s
    start_period: 5m

x-service-environment: &service-environment
  KAFKA_BROKERS: broker-1:9092,broker-2:9092,broker-3:9092
  SERVER_ADDRESS: 0.0.0.0
  SERVER_PORT: 8080
  TIDELINE_MANAGEMENT_ADDRESS: 0.0.0.0
  TIDELINE_MANAGEMENT_PORT: 9090

x-ingest: &ingest
  <<: *service
  command: [ingest]
  environment:
    <<: *service-environment
    KAFKA_USER: ingest
    KAFKA_PASSWORD: *ingest-password
    TIDELINE_AUTH_SECRET: &auth-secret ${TIDELINE_AUTH_SECRET:?run deploy/make-secrets > .env}
    TIDELINE_INTERNAL_SECRET: &internal-secret ${TIDELINE_INTERNAL_SECRET:?run deploy/make-secrets > .env}
    TIDELINE_WEBHOOKS_ALLOWEDNETWORKS: &allowed-networks ${TIDELINE_WEBHOOKS_ALLOWEDNETWORKS:-}

x-projector-environment: &projector-environment
  <<: *service-environment
  KAFKA_USER: projector
  KAFKA_PASSWORD: *projector-password
  TIDELINE_INTERNAL_SECRET: *internal-secret
  TIDELINE_PROJECTOR_DATA: /data/projector

x-gateway: &gateway
  <<: *service
  command: [gateway]
  environment:
    <<: *service-environment
    KAFKA_USER: gateway
    KAFKA_PASSWORD: *gateway-password
    TIDELINE_AUTH_SECRET: *auth-secret
    TIDELINE_INTERNAL_SECRET: *internal-secret
    TIDELINE_GATEWAY_DATA: /data/gateway
    TIDELINE_GATEWAY_PROJECTORS: projector-1:8080,projector-2:8080

x-webhooks: &webhooks
  <<: *service
  command: [webhooks]
  environment:
    <<: *service-environment
    KAFKA_USER: webhooks
    KAFKA_PASSWORD: *webhooks-password
    TIDELINE_INTERNAL_SECRET: *internal-secret
    TIDELINE_WEBHOOKS_ALLOWEDNETWORKS: *allowed-networks
    TIDELINE_WEBHOOKS_GATEWAYS: gateway-1:8080,gateway-2:8080
    TIDELINE_WEBHOOKS_INGESTS: ingest-1:8080,ingest-2:8080

services:
  broker-1:
    <<: *broker
    environment: {<<: *broker-environment, KAFKA_NODE_ID: 1, KAFKA_HOST: broker-1}
    volumes: [broker-1:/data]
  broker-2:
    <<: *broker
    environment: {<<: *broker-environment, KAFKA_NODE_ID: 2, KAFKA_HOST: broker-2}
    volumes: [broker-2:/data]
  broker-3:
    <<: *broker
    environment: {<<: *broker-environment, KAFKA_NODE_ID: 3, KAFKA_HOST: broker-3}
    volumes: [broker-3:/data]

  prepare-kafka:
    <<: *container
    command: [prepare-kafka]
    restart: on-failure:3
    environment: {<<: *service-environment, KAFKA_USER: admin, KAFKA_PASSWORD: *admin-password}
    depends_on:
      broker-1: {condition: service_healthy}
      broker-2: {condition: service_healthy}
      broker-3: {condition: service_healthy}

  ingest-1: *ingest
  ingest-2: *ingest

  projector-1:
    <<: *service
    command: [projector]
    environment: {<<: *projector-environment, TIDELINE_PROJECTOR_ADDRESS: "projector-1:8080"}
    volumes: [projector-1:/data]
  projector-2:
    <<: *service
    command: [projector]
    environment: {<<: *projector-environment, TIDELINE_PROJECTOR_ADDRESS: "projector-2:8080"}
    volumes: [projector-2:/data]

  gateway-1:
    <<: *gateway
    volumes: [gateway-1:/data]
  gateway-2:
    <<: *gateway
    volumes: [gateway-2:/data]

  webhooks-1: *webhooks
  webhooks-2: *webhooks

  proxy:
    <<: *container
    build: {context: ., target: proxy}
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:8081:8081
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/readyz"]
      interval: 5s
      timeout: 3s
    depends_on:
      ingest-1: {condition: service_healthy}
      ingest-2: {condition: service_healthy}
      projector-1: {condition: service_healthy}
      projector-2: {condition: service_healthy}
      gateway-1: {condition: service_healthy}
      gateway-2: {condition: service_healthy}

volumes:
  broker-1:
  broker-2:
  broker-3:
  projector-1:
  projector-2:
  gateway-1:
  gateway-2:
