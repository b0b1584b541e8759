<?xml version="1.0"?>
<opencv_storage><bright>
  <stageType>BOOST</stageType> <featureType>ICF</featureType> <octavesNum>7</octavesNum>
  <width>32</width> <height>64</height> <shrinkage>4</shrinkage>
  <octaves><_>
    <scale>0</scale> <weaks>1</weaks>
    <trees><_>
      <treeThreshold>-5.0e-01</treeThreshold>
      <internalNodes>9 9 1 6400. 0 -1 1 6400. -2 -3 0 0.</internalNodes>
      <leafValues>-1. -1. -1. 2.e+02</leafValues>
    </_></trees>
    <features>
      <_><channel>6</channel><rect>0 0 8 16</rect></_>
      <_><channel>7</channel><rect>2 4 4 8</rect></_>
    </features>
  </_></octaves>
</bright></opencv_storage>
