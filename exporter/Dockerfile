# From the repository's root: docker build --file exporter/Dockerfile --tag evcat-exporter .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release --package evcat-exporter

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /source/target/release/evcat-exporter /evcat-exporter
EXPOSE 9464
ENTRYPOINT ["/evcat-exporter"]
