# A Glance that brings its own database, with one backend. The credentials are made up.
apiVersion: v1
kind: Secret
metadata:
  name: glance-database
stringData:
  connection: mysql+pymysql://glance:change-me@database.example.org/glance
---
apiVersion: v1
kind: Secret
metadata:
  name: garage-a
stringData:
  accessKey: change-me
  secretKey: change-me
---
apiVersion: glance.example.org/v1alpha1
kind: GlanceBackend
metadata:
  name: garage-a
spec:
  glance: glance
  host: https://s3.example.org
  bucket: images
  credentialsSecretName: garage-a
---
apiVersion: glance.example.org/v1alpha1
kind: Glance
metadata:
  name: glance
spec:
  openStackRelease: "2025.2"
  image: registry.example.org/glance:2025.2
  database:
    secretName: glance-database
