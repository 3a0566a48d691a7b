# docker build -t assay .
# For the CUDA module, build on an image that has nvcc, and run on one that has cuBLASLt and NCCL.
ARG BUILD_IMAGE=debian:12
ARG RUN_IMAGE=debian:12-slim

FROM ${BUILD_IMAGE} AS build
COPY . /assay
RUN /assay/scripts/package

FROM ${RUN_IMAGE}
COPY --from=build /assay/build/packages/*.deb /tmp/assay.deb
RUN apt-get update \
  && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends /tmp/assay.deb python3 \
  && rm -rf /tmp/assay.deb /var/lib/apt/lists/* \
  && install --directory --mode 1777 /cache /data
# Any user may write to both, so --user can be whoever owns the mounted folders.
ENV XDG_CACHE_HOME=/cache
WORKDIR /data
USER 1000
ENTRYPOINT ["assay"]
CMD ["--help"]
