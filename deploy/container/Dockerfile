# From the top of the repository: docker build -f deploy/container/Dockerfile -t hirsel .

FROM debian:12-slim AS build
WORKDIR /source
COPY deploy/install-packages.sh deploy/
RUN apt-get update \
    && apt-get install -y --no-install-recommends make \
    && deploy/install-packages.sh build deb \
    && rm -rf /var/lib/apt/lists/*
COPY . .
RUN make deb

FROM debian:12-slim
COPY --from=build /source/build/hirsel_*.deb /tmp/
# The user comes first, so that its number is the one that the Helm chart names.
RUN useradd --uid 10001 --user-group --home-dir /var/lib/hirsel --shell /usr/sbin/nologin --no-log-init hirsel \
    && apt-get update \
    && apt-get install -y --no-install-recommends /tmp/hirsel_*.deb \
    && install -d -m 700 -o hirsel -g hirsel /var/backups/hirsel \
    && rm -rf /var/lib/apt/lists/* /tmp/hirsel_*.deb

USER 10001:10001
ENV HIRSEL_DATA=/var/lib/hirsel
WORKDIR /var/lib/hirsel
EXPOSE 8080
ENTRYPOINT ["hirsel"]
CMD ["up", "--listen=0.0.0.0:8080", "--shards=2", "--house-dogs=12"]
