<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.gclens.gclens</id>
  <name>gclens</name>
  <summary>Find out why a JVM froze, leaks or ran out of memory</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      gclens joins the GC logs, heap dumps, flight recordings, thread dumps and crash reports of a Java service
      into one diagnosis: the field that leaks, the code that allocates, the thread that is stuck, and the JVM
      flags to use next.
    </p>
    <p>It also watches running JVMs, compares pods and writes reports. It works offline and needs no Java.</p>
  </description>
  <launchable type="desktop-id">gclens.desktop</launchable>
  <provides>
    <binary>gclens</binary>
    <mediatype>application/x-java-hprof</mediatype>
    <mediatype>application/x-java-flight-recording</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
