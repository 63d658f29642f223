"""Audio files, and the folders and manifests that label them."""
