#!/usr/bin/env bash
# Usage: fetch-jars.sh SERVERS_ENV POM... Puts what each NAME.xml lists in SERVERS_ENV/jars/NAME, once.
set -euo pipefail
prefix=$1
shift

# Two checkouts share the cache, and may both get here at once.
exec 9>"$prefix.lock"
flock 9
[ -e "$prefix/.jars" ] && exit 0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export JAVA_HOME=$prefix/lib/jvm PATH=$prefix/bin:$PATH

# This Java has its own list of authorities, and would not trust a mirror that the machine trusts.
system_trust=/etc/ssl/certs/java/cacerts
[ ! -e $system_trust ] || export MAVEN_OPTS="-Djavax.net.ssl.trustStore=$system_trust ${MAVEN_OPTS:-}"

for pom in "$@"; do
  folder=$prefix/jars/$(basename "$pom" .xml)
  echo "Installing $pom into $folder" >&2
  rm -rf "$folder"
  cp "$pom" "$scratch/pom.xml"
  mvn --batch-mode --quiet --strict-checksums --file "$scratch/pom.xml" \
    -Dmaven.repo.local="$scratch/repository" -DoutputDirectory="$folder" -DincludeScope=runtime \
    org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies
done
touch "$prefix/.jars"
