<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
{{- range .Types}}
  <mime-type type="{{.MIME}}">
    <comment>{{.Name}}</comment>
    <sub-class-of type="{{.Parent}}"/>
    <icon name="{{$.ID}}"/>
    {{- range .Extensions}}
    <glob pattern="*.{{.}}" weight="60"/>
    {{- end}}
    {{- range .Names}}
    <glob pattern="{{.}}" weight="60"/>
    {{- end}}
  </mime-type>
{{- end}}
</mime-info>
