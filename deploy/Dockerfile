# From the repository's root: docker build -f deploy/Dockerfile -t holdall .
FROM node:22-bookworm AS build
WORKDIR /opt/holdall
COPY package.json package-lock.json ./
# From Node 22 on no package needs its install script, and one of them would download CUDA.
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY scripts scripts
COPY src src
COPY dashboard dashboard
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /opt/holdall
COPY --from=build /opt/holdall/package.json ./
COPY --from=build /opt/holdall/node_modules node_modules
COPY --from=build /opt/holdall/dist dist
RUN ln -s /opt/holdall/dist/cli/main.js /usr/local/bin/holdall \
  && install -d -o node -g node -m 0700 /data /models
USER node
# Holdall refuses this address until it is given a certificate, or told that a proxy ends TLS.
ENV HOLDALL_DATA=/data HOLDALL_MODELS=/models HOLDALL_LISTEN=0.0.0.0
VOLUME /data /models
EXPOSE 7420
ENTRYPOINT ["holdall"]
CMD ["serve"]
