<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>{{.ID}}</id>
  <name>Proflens</name>
  <summary>Explore and compare performance profiles</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>Apache-2.0</project_license>
  <description>
    <p>
      Proflens shows where a program spends its time and memory: as a table of functions,
      a flame graph, a call tree, by tag and by threadpool. Drop a second profile on the
      window to see what changed.
    </p>
    <p>It reads pprof, perf, Go traces, Java Flight Recorder, Chrome, Firefox, OpenTelemetry, speedscope and folded stacks.</p>
  </description>
  <launchable type="desktop-id">{{.ID}}.desktop</launchable>
  <provides>
    <binary>proflens</binary>
    <binary>proflens-cli</binary>
    {{- range .Types}}
    <mediatype>{{.MIME}}</mediatype>
    {{- end}}
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="{{.Version}}" date="{{.Date}}"/>
  </releases>
</component>
