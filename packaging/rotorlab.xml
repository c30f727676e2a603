<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-rotorlab-scenario">
    <comment>Rotorlab scenario</comment>
    <sub-class-of type="application/toml"/>
    <icon name="rotorlab"/>
    <!-- The menu entry must not claim application/toml: it would become the default for every TOML file. -->
    <glob pattern="*.rotorlab.toml" weight="60"/>
  </mime-type>
  <mime-type type="application/cellml+xml">
    <comment>CellML model</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.cellml"/>
  </mime-type>
  <mime-type type="text/x-myokit">
    <comment>Myokit cell model</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mmt"/>
  </mime-type>
  <mime-type type="text/x-p-lingua">
    <comment>P-Lingua system</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.pli"/>
  </mime-type>
</mime-info>
