# Python, for tests, lint and benchmarks. The peers come from PyPI's release wheels, because
# conda-forge's deltalake is a debug build.
name: varve-python
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - pip:
      - aiohttp==3.14.5
      - authlib==1.9.12  # oidc-provider-mock fails under 1.10.
      - boto3==1.45.8
      - confluent-kafka==2.16.2
      - cryptography==51.0.1
      - datasette==0.65.7
      - deltalake==1.7.0
      - duckdb==2.0.1
      - httpx==0.29.0
      - mcp==2.4.1
      - mypy==2.5.0
      - numpy==2.5.5
      - oidc-provider-mock==0.3.4
      - openpyxl==3.1.5
      - pandas==3.1.2
      - pandas-stubs==3.1.2.261202
      - polars==2.2.0
      - psycopg[binary]==3.3.11
      - pyarrow==27.0.0
      - pymysql==1.2.4
      - pytest==9.2.0
      - pytest-xdist==3.9.0
      - ruff==0.17.8
      - schemathesis==4.32.5
      - setuptools==84.0.0
