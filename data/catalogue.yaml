# The open datasets that `terriscan fetch` downloads, and the file names that `source add` knows.
#
# fetch           downloaded by default. Keep it to one population product.
# serves          its indicators, if not all that read its role. With them all off, it is left out.
# epochs          the years that are downloaded
# variants        spelling in the file name: wording in the product. The first is downloaded.
# layout          how the dataset is split: ghsl, worldcover or dem tiles, the tiles of an index,
#                 by country or extract, or one world file that is read whole or by window
# path            below the service's base; without one, the dataset is only recognised
# other_paths     where else to look, if the file is not at its path
# index           the producer's list of tiles
# variable        the grid to read in a NetCDF file
# landmark        a place with a known mean, which shows by which of the scales a file is multiplied
# names           its file names, where the end of the path is not the only one
# projected_from  the first epoch that is a projection
#
# No address was confirmed by a live call. Change a base to use a mirror.

margin_km: 5

services:
  ghsl:
    base: https://jeodpp.jrc.ec.europa.eu/ftp/jrc-opendata/GHSL
    producer: European Commission JRC
    licence: CC BY 4.0
  worldpop:
    base: https://data.worldpop.org/GIS
    producer: WorldPop
    licence: CC BY 4.0
  worldcover:
    base: https://esa-worldcover.s3.eu-central-1.amazonaws.com
    producer: ESA WorldCover
    licence: CC BY 4.0
  copernicus_dem:
    base: https://copernicus-dem-30m.s3.amazonaws.com
    producer: Copernicus
    licence: Copernicus DEM licence, with credit to DLR and Airbus
  zenodo:
    base: https://zenodo.org/api/records
    producer: Earth Observation Group and OpenGeoHub
    licence: CC BY 4.0
  acag:
    base: https://satpmdata.s3.amazonaws.com
    producer: Atmospheric Composition Analysis Group
    licence: CC BY 4.0
  glofas:
    base: https://jeodpp.jrc.ec.europa.eu/ftp/jrc-opendata/CEMS-GLOFAS/flood_hazard
    producer: European Commission JRC
    licence: ODbL 1.0; also stated as CC BY 4.0
  un_habitat:
    base: https://guo-un-habitat.maps.arcgis.com/sharing/rest/content/items
    producer: UN-Habitat
    licence: Public domain, according to HDX
  geofabrik:
    base: https://download.geofabrik.de
    producer: OpenStreetMap contributors
    licence: ODbL 1.0
  geoboundaries:
    base: https://www.geoboundaries.org/api/current/gbOpen
    producer: geoBoundaries
    licence: stated by each layer
  world_bank:
    base: https://api.worldbank.org/v2
    producer: World Bank
    licence: CC BY 4.0
  nd_gain:
    base: https://gain.nd.edu
    producer: Notre Dame Global Adaptation Initiative
    licence: Creative Commons; see the producer's page for which

extracts:
  CIV: africa/ivory-coast
  COM: africa/comores
  ECU: south-america/ecuador
  EGY: africa/egypt
  GHA: africa/ghana
  GMB: africa/senegal-and-gambia
  MAR: africa/morocco
  MOZ: africa/mozambique
  SEN: africa/senegal-and-gambia
  VNM: asia/vietnam

datasets:
  # Every year is modelled; those after the release are marked as projections.
  - key: worldpop
    fetch: true
    epochs: [2015, 2020]
    service: worldpop
    role: population
    product: Global 2 R2025A constrained, 100 m
    per: cell
    constrained: true
    projected_from: 2026
    layout: country
    path: Population/Global_2015_2030/R2025A/{year}/{ISO}/v1/100m/constrained/{iso}_pop_{year}_CN_100m_R2025A_v1.tif

  - key: worldpop_1km
    epochs: [2015, 2020]
    service: worldpop
    role: population
    product: Global 2 R2025A constrained, 1 km
    per: cell
    constrained: true
    projected_from: 2026
    layout: country
    path: Population/Global_2015_2030/R2025A/{year}/{ISO}/v1/1km_ua/constrained/{iso}_pop_{year}_CN_1km_R2025A_UA_v1.tif

  - key: worldpop_global1
    epochs: [2000, 2020]
    service: worldpop
    role: population
    product: Global 1 unconstrained, 100 m, {variant}
    variants: {_UNadj: UN-adjusted, "": ""}
    per: cell
    layout: country
    path: Population/Global_2000_2020/{year}/{ISO}/{iso}_ppp_{year}{variant}.tif

  - key: worldpop_global1_1km
    service: worldpop
    role: population
    product: Global 1 unconstrained, 1 km, {variant}
    variants: {_UNadj: UN-adjusted, "": ""}
    per: cell
    names: ["{iso}_ppp_{year}_1km_Aggregated{variant}.tif"]

  - key: worldpop_global1_constrained
    service: worldpop
    role: population
    product: Global 1 constrained, 100 m, {variant}
    variants: {_UNadj: UN-adjusted, "": ""}
    per: cell
    constrained: true
    names: ["{iso}_ppp_{year}{variant}_constrained.tif"]

  - key: worldpop_density
    service: worldpop
    role: population
    product: Global 1 density, 1 km, {variant}
    variants: {_UNadj: UN-adjusted, "": ""}
    per: km2
    names: ["{iso}_pd_{year}_1km{variant}.tif"]

  # Twenty files for each country, from a slow server. Both sexes together, so never f or m.
  - key: worldpop_ages
    epochs: [2020]
    service: worldpop
    role: age_grid
    product: Age and sex R2025A constrained, 1 km
    per: cell
    constrained: true
    projected_from: 2026
    layout: country
    path: AgeSex_structures/Global_2015_2030/R2025A/{year}/{ISO}/v1/1km_ua/constrained/{iso}_t_{age}_{year}_CN_1km_R2025A_UA_v1.tif

  - key: worldpop_ages_100m
    service: worldpop
    role: age_grid
    product: Age and sex R2025A constrained, 100 m
    per: cell
    constrained: true
    projected_from: 2026
    names: ["{iso}_t_{age}_{year}_CN_100m_R2025A_v1.tif"]

  - key: ghs_pop
    epochs: [2015, 2020]
    service: ghsl
    role: population
    product: GHS-POP R2023A, {variant}
    variants: &ghsl_grids
      "54009_100": 100 m Mollweide
      "54009_1000": 1 km Mollweide
      "4326_3ss": 3 arc seconds
      "4326_30ss": 30 arc seconds
    per: cell
    projected_from: 2025
    layout: ghsl
    path: GHS_POP_GLOBE_R2023A/GHS_POP_E{year}_GLOBE_R2023A_{variant}/V1-0/tiles/GHS_POP_E{year}_GLOBE_R2023A_{variant}_V1_0_{tile}.zip
    names:
      - GHS_POP_E{year}_GLOBE_R2023A_{variant}_V1_0_{tile}.{any}
      - GHS_POP_E{year}_GLOBE_R2023A_{variant}_V1_0.{any}

  - key: ghs_built_s
    fetch: true
    epochs: [2015, 2020]
    service: ghsl
    role: built_up
    product: GHS-BUILT-S R2023A, {variant}
    variants: *ghsl_grids
    per: cell
    projected_from: 2025
    layout: ghsl
    path: GHS_BUILT_S_GLOBE_R2023A/GHS_BUILT_S_E{year}_GLOBE_R2023A_{variant}/V1-0/tiles/GHS_BUILT_S_E{year}_GLOBE_R2023A_{variant}_V1_0_{tile}.zip
    names:
      - GHS_BUILT_S_E{year}_GLOBE_R2023A_{variant}_V1_0_{tile}.{any}
      - GHS_BUILT_S_E{year}_GLOBE_R2023A_{variant}_V1_0.{any}

  - key: ghs_built_s_nres
    fetch: true
    epochs: [2020]
    service: ghsl
    role: built_up_nres
    product: GHS-BUILT-S NRES R2023A, {variant}
    variants: *ghsl_grids
    per: cell
    projected_from: 2025
    layout: ghsl
    path: GHS_BUILT_S_GLOBE_R2023A/GHS_BUILT_S_NRES_E{year}_GLOBE_R2023A_{variant}/V1-0/tiles/GHS_BUILT_S_NRES_E{year}_GLOBE_R2023A_{variant}_V1_0_{tile}.zip
    names:
      - GHS_BUILT_S_NRES_E{year}_GLOBE_R2023A_{variant}_V1_0_{tile}.{any}
      - GHS_BUILT_S_NRES_E{year}_GLOBE_R2023A_{variant}_V1_0.{any}

  - key: ghs_built_v
    fetch: true
    epochs: [2020]
    service: ghsl
    role: built_volume
    product: GHS-BUILT-V R2023A, {variant}
    variants: *ghsl_grids
    per: cell
    projected_from: 2025
    layout: ghsl
    path: GHS_BUILT_V_GLOBE_R2023A/GHS_BUILT_V_E{year}_GLOBE_R2023A_{variant}/V1-0/tiles/GHS_BUILT_V_E{year}_GLOBE_R2023A_{variant}_V1_0_{tile}.zip
    names:
      - GHS_BUILT_V_E{year}_GLOBE_R2023A_{variant}_V1_0_{tile}.{any}
      - GHS_BUILT_V_E{year}_GLOBE_R2023A_{variant}_V1_0.{any}

  - key: ghs_built_h
    fetch: true
    epochs: [2018]
    service: ghsl
    role: net_building_height
    product: GHS-BUILT-H ANBH R2023A, {variant}
    variants: *ghsl_grids
    per: value
    layout: ghsl
    path: GHS_BUILT_H_GLOBE_R2023A/GHS_BUILT_H_ANBH_E{year}_GLOBE_R2023A_{variant}/V1-0/tiles/GHS_BUILT_H_ANBH_E{year}_GLOBE_R2023A_{variant}_V1_0_{tile}.zip
    names:
      - GHS_BUILT_H_ANBH_E{year}_GLOBE_R2023A_{variant}_V1_0_{tile}.{any}
      - GHS_BUILT_H_ANBH_E{year}_GLOBE_R2023A_{variant}_V1_0.{any}

  # The two versions use different algorithms, so they are two products.
  - key: worldcover
    fetch: true
    epochs: [2021]
    service: worldcover
    role: land_cover
    product: WorldCover v200, 10 m
    per: class
    layout: worldcover
    path: v200/{year}/map/ESA_WorldCover_10m_{year}_v200_{tile}_Map.tif

  - key: worldcover_v100
    epochs: [2020]
    service: worldcover
    role: land_cover
    product: WorldCover v100, 10 m
    per: class
    layout: worldcover
    path: v100/{year}/map/ESA_WorldCover_10m_{year}_v100_{tile}_Map.tif

  # The year is that of the release.
  - key: copernicus_dem
    fetch: true
    epochs: [2021]
    service: copernicus_dem
    role: elevation
    product: Copernicus DEM GLO-30
    per: value
    layout: dem
    path: Copernicus_DSM_COG_10_{tile}_DEM/Copernicus_DSM_COG_10_{tile}_DEM.tif

  # Some years store tenths and others whole numbers, and a file's own scale does not say which.
  # The mean is that of the Earth Observation Group's original composite for 2020.
  - key: night_lights
    fetch: true
    epochs: [2020]
    service: zenodo
    role: night_lights
    product: VIIRS annual average, v20250904
    per: value
    layout: window
    path: 17294744/files/nightlights.average_viirs.v21_m_500m_s_{year}0101_{year}1231_go_epsg4326_v20250904.tif/content
    names: ["nightlights.average_viirs.v21_m_500m_s_{year}0101_{year}1231_go_epsg4326_v20250904.tif"]
    landmark: {place: Touggourt, bounds: [5.7, 33.0, 6.15, 33.25], mean: 2.5, scales: [0.1, 1]}

  - key: pm25
    fetch: true
    epochs: [2020]
    service: acag
    role: satellite_pm25
    product: SatPM2.5 V6.GL.03, 0.01°
    variants: {GL: "", AF: "", AS: "", EU: "", NA: "", SA: ""}
    per: value
    layout: window
    variable: PM25
    path: V6GL03/FineResolution/GL/Annual/V6GL03.CNNPM25.GL.{year}01-{year}12.nc
    other_paths: ["V6GL03/CNNPM25/Annual/GL/V6GL03.CNNPM25.GL.{year}01-{year}12.nc"]
    names: ["V6GL03.CNNPM25.{variant}.{year}01-{year}12.nc"]

  # The year is that of the release. The depths include rivers and lakes, which the next one masks.
  - key: river_flood
    fetch: true
    epochs: [2024]
    service: glofas
    role: river_flood_100y
    product: River flood hazard maps v2.1, 100-year depth
    per: value
    constrained: true
    layout: index
    index: tile_extents.geojson
    path: RP100/{tile}_RP100_depth.tif

  - key: river_mask
    fetch: true
    epochs: [2024]
    service: glofas
    role: river_mask
    product: River flood hazard maps v2.1, permanent water
    per: class
    constrained: true
    layout: index
    index: tile_extents.geojson
    path: Permanent_WaterBodies/{tile}_permanent_water.tif

  - key: osm
    fetch: true
    service: geofabrik
    role: osm
    product: Geofabrik extract
    layout: extract
    path: "{extract}-latest.osm.pbf"
    names: ["{extract}-latest.osm.pbf", "{extract}-{date}.osm.pbf"]

  - key: world_bank_urban_share
    fetch: true
    serves: [national_urban_share]
    service: world_bank
    role: national
    product: World Development Indicators
    layout: country
    path: country/{ISO}/indicator/SP.URB.TOTL.IN.ZS?format=json&per_page=1000
    names: ["{iso}_SP.URB.TOTL.IN.ZS.json", "API_SP.URB.TOTL.IN.ZS_DS2_{any}"]

  - key: world_bank_population
    fetch: true
    serves: [national_population]
    service: world_bank
    role: national
    product: World Development Indicators
    layout: country
    path: country/{ISO}/indicator/SP.POP.TOTL?format=json&per_page=1000
    names: ["{iso}_SP.POP.TOTL.json", "API_SP.POP.TOTL_DS2_{any}"]

  - key: world_bank_gdp_per_person
    fetch: true
    serves: [national_gdp_per_person]
    service: world_bank
    role: national
    product: World Development Indicators
    layout: country
    path: country/{ISO}/indicator/NY.GDP.PCAP.CD?format=json&per_page=1000
    names: ["{iso}_NY.GDP.PCAP.CD.json", "API_NY.GDP.PCAP.CD_DS2_{any}"]

  - key: un_habitat_open_space
    fetch: true
    serves: [open_space_access]
    service: un_habitat
    role: un_habitat_table
    product: Urban Indicators Database, open public space
    path: fbb02b19d417497093418484448e3465/data
    names: [unhabitat_sdg_11_7_1_cities.xlsx]

  # The second item is the edition that runs to 2025.
  - key: un_habitat_green_area
    fetch: true
    serves: [green_cover, green_area_per_person]
    service: un_habitat
    role: un_habitat_table
    product: Urban Indicators Database, green area
    path: cc37148f95304783a6ccfad8a9124a9d/data
    other_paths: [4350427c2e3341f69de14cb00c8d3ef3/data]
    names: [unhabitat_green_area_cities.xlsx]

  - key: un_habitat_transit
    service: un_habitat
    role: un_habitat_table
    product: Urban Indicators Database, public transport
    path: 62b0629736c44068bcf4ce2cbce03f8f/data
    names: [unhabitat_sdg_11_2_1_cities.xlsx]

  # The number and the year in this path change with each release.
  - key: nd_gain
    fetch: true
    serves: [nd_gain_index, nd_gain_vulnerability]
    service: nd_gain
    role: national
    product: ND-GAIN Country Index, {release} release
    path: assets/647440/ndgain_countryindex_2026.zip
    names: ["ndgain_countryindex_{release}.zip", "nd_gain_countryindex_{release}.zip"]

  - key: nd_gain_table
    service: nd_gain
    role: national
    product: ND-GAIN {variant}
    variants: {gain: index, vulnerability: vulnerability}
    names: ["{variant}.csv", "{any}ndgain_{variant}.csv", "{any}nd_gain_{variant}.csv"]
