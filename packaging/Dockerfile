# UNTESTED: no container engine has built or run this. The archive that it unpacks is tested.
#
#   make archive
#   docker build --file packaging/Dockerfile --tag varve build/packages
#   docker run --publish 127.0.0.1:8740:8740 --volume varve:/var/lib/varve varve
FROM debian:12-slim AS unpacked
RUN apt-get update && apt-get install --yes --no-install-recommends zstd
COPY varve-*-linux-x86_64.tar.zst /varve.tar.zst
RUN mkdir /opt/varve && tar --extract --file /varve.tar.zst --strip-components 1 --directory /opt/varve

FROM debian:12-slim
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --system --uid 874 --home-dir /var/lib/varve varve \
  && install --directory --owner varve --mode 700 /var/lib/varve
COPY --from=unpacked /opt/varve /opt/varve

# Set VARVE_PUBLIC_URL to the address that people use.
ENV PATH=/opt/varve/bin:$PATH VARVE_WORKSPACE=/var/lib/varve VARVE_HOST=0.0.0.0 \
  VARVE_PUBLIC_URL=http://localhost:8740
USER 874
VOLUME /var/lib/varve
EXPOSE 8740
ENTRYPOINT ["varve"]
CMD ["serve"]
