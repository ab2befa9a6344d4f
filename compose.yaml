# The Pagehand server and its PostgreSQL. docs/docker.md explains their use.
name: pagehand

services:
  assistant:
    build: .
    # Only this machine can reach the port. Put a proxy that ends TLS in front of it.
    ports: ["127.0.0.1:8001:8001"]
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    # The file .env also has Pagehand's secrets and the model's key.
    env_file:
      - path: .env
        required: false
    depends_on:
      database:
        condition: service_healthy
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Answers under way get 10 seconds to finish.
    stop_grace_period: 15s
    restart: unless-stopped

  database:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: pagehand
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # This asks over TCP, because the first start answers on a socket before it is ready.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=pagehand]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  database:
