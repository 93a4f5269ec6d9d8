name: pages

on:
  push:
    branches: [main]
  workflow_dispatch:

concurrency:
  group: pages

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v6
      - uses: actions/configure-pages@v6
        id: pages
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: src/web/build-site
      - name: Write the ledger, with links to the site
        run: cargo run --locked -- ledger scenarios --out target/site/ledger --site "$SITE/"
        env:
          SITE: ${{ steps.pages.outputs.base_url }}
      - run: tar --create --file artifact.tar --directory target/site .
      - uses: actions/upload-artifact@v7
        with:
          name: github-pages
          path: artifact.tar

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deployment
