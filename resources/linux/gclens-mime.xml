<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-java-hprof">
    <comment>Java heap dump</comment>
    <icon name="gclens"/>
    <glob pattern="*.hprof"/>
    <magic priority="60">
      <match type="string" offset="0" value="JAVA PROFILE 1."/>
    </magic>
  </mime-type>
  <mime-type type="application/x-java-flight-recording">
    <comment>Java flight recording</comment>
    <icon name="gclens"/>
    <glob pattern="*.jfr"/>
    <magic priority="60">
      <match type="string" offset="0" value="FLR\0"/>
    </magic>
  </mime-type>
</mime-info>
