group: RA-EN
labels: {en: Environment and exposure, fr: Environnement et exposition}
indicators:
  - code: RA-EN1
    name: green_cover
    labels: {en: Green cover, fr: Couvert végétal}
    definition: >-
      Trees, shrubs, grass, herbaceous wetland, mangroves, moss and lichen (WorldCover classes 10,
      20, 30, 90, 95 and 100) as a share of the envelope's land. Cropland is not counted. Land is
      the envelope less the sea and permanent water; any that the grid does not map is left out.
    unit: "%"
    kind: share
    formula: 100 * (green / (land - unmapped))
    raw:
      green: {unit: km², measure: land.vegetation.green_km2}
      land: {unit: km², measure: land.vegetation.land_km2}
      unmapped: {unit: km², measure: land.vegetation.unmapped_km2}
    method: land_cover
    perimeter: envelope
    needs: [land_cover]
    uses: [osm, elevation, population, built_up]
    bounds: [0, 100]
    terms:
      en: [green cover, vegetation cover]
      fr: [couvert végétal]
      ar: [الغطاء النباتي]
      pt: [cobertura vegetal]
      es: [cobertura vegetal]
      vi: [độ phủ xanh, thảm thực vật]
      id: [tutupan vegetasi]

  - code: RA-EN2
    name: tree_cover
    labels: {en: Tree cover, fr: Couvert arboré}
    definition: >-
      Trees and mangroves (WorldCover classes 10 and 95) as a share of the envelope's land. Land
      is the envelope less the sea and permanent water; any that the grid does not map is left out.
    unit: "%"
    kind: share
    formula: 100 * (trees / (land - unmapped))
    raw:
      trees: {unit: km², measure: land.vegetation.trees_km2}
      land: {unit: km², measure: land.vegetation.land_km2}
      unmapped: {unit: km², measure: land.vegetation.unmapped_km2}
    method: land_cover
    perimeter: envelope
    needs: [land_cover]
    uses: [osm, elevation, population, built_up]
    bounds: [0, 100]
    terms:
      en: [tree cover, tree canopy]
      fr: [couvert arboré, canopée]
      ar: [الغطاء الشجري]
      pt: [cobertura arbórea]
      es: [cobertura arbórea]
      vi: [độ che phủ cây xanh]
      id: [tutupan pohon]

  - code: RA-EN3
    name: green_area_per_person
    labels: {en: Green area per person, fr: Surface végétale par habitant}
    definition: >-
      The area under green cover (WorldCover classes 10, 20, 30, 90, 95 and 100) inside the
      envelope, divided by its grid population. It counts all such vegetation, open to the public
      or not.
    unit: m² per person
    kind: ratio
    formula: 1000000 * green / people
    raw:
      green: {unit: km², measure: cover.classes.green_km2}
      people: {unit: people, cell: [population]}
    method: land_cover
    perimeter: envelope
    needs: [land_cover, population]
    bounds: [0, null]
    band: [0, 1000000]
    terms:
      en: [green area per capita]
      fr: [surface végétale par habitant]
      ar: [نصيب الفرد من المساحات الخضراء]
      pt: [área verde por habitante]
      es: [área verde por habitante]
      vi: [diện tích cây xanh bình quân đầu người]
      id: [ruang terbuka hijau per kapita]

  - code: RA-EN4
    name: cropland_share
    labels: {en: Cropland share, fr: Part des terres cultivées}
    definition: >-
      Cropland (WorldCover class 40) as a share of the envelope's land. Land is the envelope less
      the sea and permanent water; any that the grid does not map is left out.
    unit: "%"
    kind: share
    formula: 100 * (crops / (land - unmapped))
    raw:
      crops: {unit: km², measure: land.vegetation.crops_km2}
      land: {unit: km², measure: land.vegetation.land_km2}
      unmapped: {unit: km², measure: land.vegetation.unmapped_km2}
    method: land_cover
    perimeter: envelope
    needs: [land_cover]
    uses: [osm, elevation, population, built_up]
    bounds: [0, 100]
    terms:
      en: [cropland, agricultural land]
      fr: [terres cultivées, terres agricoles]
      ar: [الأراضي الزراعية]
      pt: [terras cultivadas, área agrícola]
      es: [tierras de cultivo, suelo agrícola]
      vi: [đất trồng trọt, đất nông nghiệp]
      id: [lahan pertanian]

  - code: RA-EN5
    name: water_wetland_share
    labels: {en: Water and wetland share, fr: Part des eaux et zones humides}
    definition: >-
      Permanent water, herbaceous wetland and mangroves (WorldCover classes 80, 90 and 95) as a
      share of the mapped part of the envelope. Sea inside the envelope counts as water where it
      is mapped.
    unit: "%"
    kind: share
    formula: 100 * wet / mapped
    raw:
      wet: {unit: km², measure: cover.classes.wet_km2}
      mapped: {unit: km², measure: cover.classes.mapped_km2}
    method: land_cover
    perimeter: envelope
    needs: [land_cover]
    bounds: [0, 100]
    terms:
      en: [water bodies, wetlands]
      fr: [plans d'eau, zones humides]
      ar: [المسطحات المائية, الأراضي الرطبة]
      pt: [corpos de água, zonas húmidas]
      es: [cuerpos de agua, humedales]
      vi: [mặt nước, đất ngập nước]
      id: [badan air dan lahan basah]

  - code: RA-EN6
    name: low_coastal_population
    labels: {en: People on low coastal land, fr: Population en zone côtière basse}
    definition: >-
      The share of residents on land at most 10 m high that is joined to the sea by such land. The
      sea is any stretch of at least 1 km² at exactly 0 m that runs out of the data. Low land that
      runs on beyond 5 km from the envelope, or into nodata, without meeting the sea is assumed to
      reach it, and the value is then qualified. Closed hollows are left out, and so are inland
      depressions: low land that the elevation file shows to be ringed by higher land, or on which
      people live over 10 m below sea level. People are spread evenly over the land of each
      population cell.
    unit: "%"
    kind: share
    formula: 100 * low / people
    raw:
      low:
        unit: people
        measure: terrain.exposure.low_people
        parameters: {reach_m: 5000, low_m: 10, steep_degrees: 15}
      people:
        unit: people
        measure: terrain.exposure.people
        parameters: {reach_m: 5000, low_m: 10, steep_degrees: 15}
      population: {unit: people, cell: [population]}
    method: terrain
    perimeter: envelope
    needs: [elevation, population]
    bounds: [0, 100]
    note: >-
      A surface model includes roofs and trees, so it understates low land. Exposure is not flood
      risk.
    terms:
      en: [low elevation coastal zone]
      fr: [zone côtière de faible altitude]
      ar: [المناطق الساحلية المنخفضة]
      pt: [zona costeira de baixa altitude]
      es: [zona costera de baja elevación]
      vi: [vùng đất thấp ven biển]
      id: [penduduk pesisir dataran rendah]

  - code: RA-EN7
    name: mean_slope
    labels: {en: Mean slope, fr: Pente moyenne}
    definition: >-
      The mean slope of the envelope's land, weighted by area, by Horn's method on the elevation
      grid's own cells. The sea is left out. It rises with finer grids, so compare it only within
      one product.
    unit: degrees
    kind: ratio
    formula: slope
    raw:
      slope:
        unit: degrees
        measure: terrain.relief.mean_slope
        parameters: {reach_m: 5000}
    method: terrain
    perimeter: envelope
    needs: [elevation]
    bounds: [0, 90]
    band: [0, 45]
    terms:
      en: [mean slope, terrain slope]
      fr: [pente moyenne]
      ar: [متوسط الانحدار]
      pt: [declive médio, declividade média]
      es: [pendiente media]
      vi: [độ dốc trung bình]
      id: [kemiringan lereng rata-rata]

  - code: RA-EN8
    name: steep_slope_population
    labels: {en: People on steep slopes, fr: Population sur fortes pentes}
    definition: >-
      The share of residents on land that slopes by 15 degrees or more, by Horn's method on the
      elevation grid's own cells. People are spread evenly over the land of each population cell.
    unit: "%"
    kind: share
    formula: 100 * steep / people
    raw:
      steep:
        unit: people
        measure: terrain.exposure.steep_people
        parameters: {reach_m: 5000, low_m: 10, steep_degrees: 15}
      people:
        unit: people
        measure: terrain.exposure.people
        parameters: {reach_m: 5000, low_m: 10, steep_degrees: 15}
      population: {unit: people, cell: [population]}
    method: terrain
    perimeter: envelope
    needs: [elevation, population]
    bounds: [0, 100]
    note: >-
      In a surface model the edges of tall buildings and woods count as slopes.
    terms:
      en: [population on steep slopes]
      fr: [population sur fortes pentes]
      ar: [السكان على المنحدرات الشديدة]
      pt: [população em encostas íngremes]
      es: [población en laderas empinadas]
      vi: [dân số sống trên đất dốc]
      id: [penduduk di lereng curam]

  - code: RA-EN9
    name: pm25_exposure
    labels: {en: PM2.5 exposure (satellite), fr: "Exposition aux PM2,5 (satellite)"}
    definition: >-
      The annual mean concentration of fine particles on a satellite-based grid, averaged over the
      envelope's residents. People in cells with no estimate are left out.
    unit: µg per m³
    kind: ratio
    formula: concentration
    raw:
      concentration:
        unit: µg per m³
        measure: exposure.residents.mean
        parameters: {threshold: 35}
      population: {unit: people, cell: [population]}
    method: air_quality
    perimeter: envelope
    needs: [satellite_pm25, population]
    bounds: [0, 2000]
    band: [1, 250]
    note: >-
      It is estimated from satellites and a model, and smooths over local sources. It is not the
      figure from monitoring stations.
    standard: SDG 11.6.2 (modelled)
    terms:
      en: [population-weighted PM2.5]
      fr: [exposition aux particules fines]
      ar: [التعرض للجسيمات الدقيقة]
      pt: [exposição a partículas finas]
      es: [exposición a partículas finas]
      vi: [phơi nhiễm bụi mịn]
      id: [paparan partikulat halus]

  - code: RA-EN10
    name: high_pm25_population
    labels: {en: People in highly polluted air, fr: Population exposée à un air très pollué}
    definition: >-
      The share of residents for whom the annual mean of PM2.5 on a satellite-based grid is over
      35 µg per m³, the first and weakest of the World Health Organization's interim targets.
    unit: "%"
    kind: share
    formula: 100 * exposed / people
    raw:
      exposed:
        unit: people
        measure: exposure.residents.above
        parameters: {threshold: 35}
      people:
        unit: people
        measure: exposure.residents.total
        parameters: {threshold: 35}
      population: {unit: people, cell: [population]}
    method: air_quality
    perimeter: envelope
    needs: [satellite_pm25, population]
    bounds: [0, 100]
    note: >-
      It is estimated from satellites and a model, and smooths over local sources. It is not the
      figure from monitoring stations.
    terms:
      en: [population exposed to air pollution]
      fr: [population exposée à la pollution de l'air]
      ar: [السكان المعرضون لتلوث الهواء]
      pt: [população exposta à poluição do ar]
      es: [población expuesta a la contaminación del aire]
      vi: [dân số phơi nhiễm ô nhiễm không khí]
      id: [penduduk terpapar polusi udara]

  - code: RA-EN11
    name: river_flood_population
    labels: {en: People exposed to river floods, fr: Population exposée aux crues}
    definition: >-
      The share of residents on land that the modelled 100-year river flood covers more than 0.15 m
      deep. People are spread evenly over the part of each population cell that is not permanent
      water.
    unit: "%"
    kind: share
    formula: 100 * flooded / people
    raw:
      flooded:
        unit: people
        measure: exposure.flooding.above
        parameters: {threshold: 0.15}
      people:
        unit: people
        measure: exposure.flooding.total
        parameters: {threshold: 0.15}
      population: {unit: people, cell: [population]}
    method: river_floods
    perimeter: envelope
    needs: [river_flood_100y, population]
    uses: [river_mask]
    bounds: [0, 100]
    note: >-
      A global model of large rivers leaves out streams, heavy rain, the sea and most defences, so a
      low share does not show that a city is safe. It is not an official hazard map.
    terms:
      en: [river flood exposure]
      fr: [exposition aux crues]
      ar: [التعرض لفيضانات الأنهار]
      pt: [exposição a cheias]
      es: [exposición a inundaciones fluviales]
      vi: [phơi nhiễm lũ sông]
      id: [paparan banjir sungai]

  - code: RA-EN12
    name: deep_flood_population
    labels: {en: People exposed to deep river floods, fr: Population exposée aux crues profondes}
    definition: >-
      The share of residents on land that the modelled 100-year river flood covers more than 1.5 m
      deep. People are spread evenly over the part of each population cell that is not permanent
      water.
    unit: "%"
    kind: share
    formula: 100 * flooded / people
    raw:
      flooded:
        unit: people
        measure: exposure.flooding.above
        parameters: {threshold: 1.5}
      people:
        unit: people
        measure: exposure.flooding.total
        parameters: {threshold: 1.5}
      population: {unit: people, cell: [population]}
    method: river_floods
    perimeter: envelope
    needs: [river_flood_100y, population]
    uses: [river_mask]
    bounds: [0, 100]
    note: >-
      A global model of large rivers leaves out streams, heavy rain, the sea and most defences, so a
      low share does not show that a city is safe. It is not an official hazard map.
    terms:
      en: [deep flooding]
      fr: [submersion profonde]
      ar: [الغمر العميق]
      pt: [inundação profunda]
      es: [inundación profunda]
      vi: [ngập sâu]
      id: [genangan dalam]
