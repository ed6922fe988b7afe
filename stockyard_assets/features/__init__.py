"""The models' inputs."""
