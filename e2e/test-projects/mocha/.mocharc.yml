recursive: true
require:
  - ./setup.js
