<!-- Delta's own connector for Spark, for `make spark`. -->
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>varve</groupId>
  <artifactId>spark</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_2.13</artifactId>
      <version>4.0.0</version>
    </dependency>
  </dependencies>
</project>
