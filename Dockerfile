FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn -B -q -Dquick -Dmaven.test.skip -pl standalone -am package \
    && java -Djarmode=tools -jar standalone/target/tideline.jar extract --destination /opt/tideline

# 1.27.3 or later follows a container to its new address.
FROM nginxinc/nginx-unprivileged:1.28 AS proxy
COPY deploy/nginx/ /etc/tideline/
ENTRYPOINT ["nginx", "-p", "/tmp", "-c", "/etc/tideline/nginx.conf", "-e", "stderr"]
CMD ["-g", "daemon off;"]

FROM eclipse-temurin:17-jre AS tideline
RUN apt-get update && apt-get install -y --no-install-recommends curl && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --no-create-home tideline \
    && install -d -o tideline -g tideline -m 700 /data
COPY --from=build /opt/tideline /opt/tideline
COPY deploy/node deploy/broker.properties deploy/service.properties /opt/tideline/
USER 10001
WORKDIR /data
ENTRYPOINT ["/opt/tideline/node"]
CMD ["--help"]
