<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006">
  <identifier value="$identifier"/>
  <version value="$version"/>
  <display-name><name lang="en">gmtools toolbar</name></display-name>
</description>
