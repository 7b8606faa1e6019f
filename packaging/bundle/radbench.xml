<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-radbench">
    <comment>radbench project</comment>
    <comment xml:lang="tr">radbench projesi</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="radbench"/>
    <glob pattern="*.radbench"/>
  </mime-type>
</mime-info>
