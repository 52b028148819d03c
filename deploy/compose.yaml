# PostgreSQL, three nodes, and Caddy in front with a certificate of its own: see docs/scaling.md.
# Put HOLDALL_DOMAIN, HOLDALL_MASTER_KEY and POSTGRES_PASSWORD in deploy/.env, and then:
#   docker compose -f deploy/compose.yaml up --build --detach
name: holdall

services:
  postgres:
    image: postgres:17
    # Each node may use 50, and the default is 100.
    command: [postgres, -c, max_connections=200]
    restart: unless-stopped
    environment:
      POSTGRES_USER: holdall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}
    volumes:
      - postgres:/var/lib/postgresql/data
    networks: [database]
    healthcheck:
      # Over TCP, which is closed while the first start sets the database up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=holdall]
      interval: 3s
      retries: 20

  node:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    deploy:
      replicas: 3
    depends_on:
      postgres:
        condition: service_healthy
    environment:
      HOLDALL_URL: https://${HOLDALL_DOMAIN:?give the public host name}
      HOLDALL_DATABASE_URL: postgres://holdall:${POSTGRES_PASSWORD}@postgres/holdall
      HOLDALL_MASTER_KEY: ${HOLDALL_MASTER_KEY:?make one with openssl rand -base64 32}
      HOLDALL_METRICS_TOKEN: ${HOLDALL_METRICS_TOKEN:-}
      HOLDALL_PROXY_ENDS_TLS: "on"
      HOLDALL_TRUSTED_PROXIES: &front 172.29.74.0/24
      HOLDALL_LOG: info
    # Holdall's own deadline is 25 seconds.
    stop_grace_period: 30s
    volumes:
      - models:/models
    networks: [front, database]
    healthcheck:
      test:
        - CMD
        - node
        - --eval
        - "fetch('http://127.0.0.1:7420/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"
      interval: 10s
      start_period: 30s

  proxy:
    image: caddy:2
    restart: unless-stopped
    depends_on: [node]
    ports: ["80:80", "443:443"]
    configs:
      - source: caddy
        target: /etc/caddy/Caddyfile
    volumes:
      - caddy:/data
    networks: [front]

configs:
  caddy:
    content: |
      ${HOLDALL_DOMAIN} {
        respond /metrics 404
        reverse_proxy {
          dynamic a node 7420 {
            refresh 5s
          }
          lb_policy round_robin
          lb_try_duration 5s
        }
      }

networks:
  front:
    ipam:
      config:
        - subnet: *front
  database:
    internal: true

volumes:
  postgres:
  models:
  caddy:
