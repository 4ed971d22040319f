# The open datasets that `terriscan fetch` downloads, and the file names that `source add` knows.
#
# fetch           downloaded by default. Keep it to one population product.
# epochs          the years that are downloaded
# variants        spelling in the file name: wording in the product. The first is downloaded.
# layout          how the dataset is split: ghsl, worldcover or dem tiles, country, extract, world
# path            below the service's base; without one, the dataset is only recognised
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
    service: world_bank
    role: national
    product: World Development Indicators
    layout: country
    path: country/{ISO}/indicator/SP.URB.TOTL.IN.ZS?format=json&per_page=1000
    names: ["{iso}_SP.URB.TOTL.IN.ZS.json", "API_SP.URB.TOTL.IN.ZS_DS2_{any}"]

  - key: world_bank_population
    fetch: true
    service: world_bank
    role: national
    product: World Development Indicators
    layout: country
    path: country/{ISO}/indicator/SP.POP.TOTL?format=json&per_page=1000
    names: ["{iso}_SP.POP.TOTL.json", "API_SP.POP.TOTL_DS2_{any}"]

  - key: world_bank_gdp_per_person
    fetch: true
    service: world_bank
    role: national
    product: World Development Indicators
    layout: country
    path: country/{ISO}/indicator/NY.GDP.PCAP.CD?format=json&per_page=1000
    names: ["{iso}_NY.GDP.PCAP.CD.json", "API_NY.GDP.PCAP.CD_DS2_{any}"]

  # The number and the year in this path change with each release.
  - key: nd_gain
    fetch: true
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
