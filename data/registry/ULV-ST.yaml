group: ULV-ST
labels: {en: Streets, fr: Rues}
indicators:
  - code: ULV-ST1
    name: road_length
    labels: {en: Road length, fr: Longueur de voirie}
    definition: >-
      Kilometres within the envelope of OpenStreetMap ways tagged motorway, trunk, primary,
      secondary, tertiary or residential, with their links, unclassified roads and living streets.
      Ways are cut at the envelope and measured on the ellipsoid. A two-way street counts once,
      and each carriageway of a divided road counts.
    unit: km
    kind: count
    formula: roads
    raw:
      roads:
        unit: km
        measure: streets.form.road_km
        parameters: &network
          highways: [motorway, motorway_link, trunk, trunk_link, primary, primary_link, secondary,
            secondary_link, tertiary, tertiary_link, unclassified, residential, living_street]
          tolerance_m: 20  # junctions this close, and joined by a street, are one intersection
          arm_degrees: 25  # streets that leave an intersection this nearly parallel are one arm
          sliver_m: 15  # a narrower block is a central reservation or a traffic island
    context:
      built: {unit: km², cell: [built_area]}
    checks:
      - &sparse_streets
        code: sparse_streets
        formula: roads / built
        range: [5.28, null]
        text: Under 5.28 km of road is mapped per km² built up, so the map may be incomplete.
    method: streets
    perimeter: envelope
    needs: [osm]
    bounds: [0, 1000000]
    band: [0, 200000]
    terms:
      en: [road length, road network]
      fr: [longueur de voirie, linéaire de voirie, réseau routier]
      ar: [طول الطرق, شبكة الطرق]
      pt: [extensão da rede viária, rede de estradas]
      es: [longitud de vías, red vial]
      vi: [chiều dài đường, mạng lưới đường]
      id: [panjang jalan]

  - code: ULV-ST2
    name: road_density
    labels: {en: Road density, fr: Densité de voirie}
    definition: >-
      Road length divided by the envelope's land, built or open. Land is the envelope less the sea
      and permanent water.
    unit: km per km²
    kind: ratio
    formula: roads / area
    raw:
      roads: {unit: km, measure: streets.form.road_km, parameters: *network}
      area: {unit: km², measure: land.area.land_km2}
    context:
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets]
    method: streets
    perimeter: envelope
    needs: [osm]
    uses: [land_cover, elevation, population, built_up]
    bounds: [0, 500]
    band: [0, 60]
    standard: UN-Habitat City Prosperity Index (street density)
    terms:
      en: [road density, street density]
      fr: [densité de voirie, densité routière]
      ar: [كثافة الطرق]
      pt: [densidade viária]
      es: [densidad vial]
      vi: [mật độ đường]
      id: [kepadatan jalan]

  - code: ULV-ST3
    name: road_per_built_area
    labels: {en: Road length per built-up km², fr: Voirie par km² bâti}
    definition: >-
      Road length divided by the built-up surface inside the envelope. A low value more often
      shows an incomplete map than a city without streets.
    unit: km per km²
    kind: ratio
    formula: roads / built
    raw:
      roads: {unit: km, measure: streets.form.road_km, parameters: *network}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets]
    method: streets
    perimeter: envelope
    needs: [osm]
    bounds: [0, null]
    band: [0, 2000]
    terms:
      en: [road length per built-up area]
      fr: [voirie par surface bâtie]
      ar: [طول الطرق لكل مساحة مبنية]
      pt: [extensão viária por área construída]
      es: [longitud vial por superficie construida]
      vi: [chiều dài đường trên diện tích xây dựng]
      id: [panjang jalan per lahan terbangun]

  - code: ULV-ST4
    name: intersection_density
    labels: {en: Intersection density, fr: Densité de carrefours}
    definition: >-
      Intersections of three or more roads per km² of land. Junctions that are joined by a
      road and no farther apart than the recorded tolerance are one intersection, so a crossing of
      two dual carriageways counts once.
    unit: intersections per km²
    kind: ratio
    formula: intersections / area
    raw:
      intersections: {unit: intersections, measure: streets.form.intersections, parameters: *network}
      area: {unit: km², measure: land.area.land_km2}
    context:
      roads: {unit: km, measure: streets.form.road_km, parameters: *network}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets]
    method: streets
    perimeter: envelope
    needs: [osm]
    uses: [land_cover, elevation, population, built_up]
    bounds: [0, 5000]
    band: [0, 800]
    standard: UN-Habitat City Prosperity Index (intersection density)
    terms:
      en: [intersection density, street connectivity]
      fr: [densité de carrefours, densité d'intersections]
      ar: [كثافة التقاطعات]
      pt: [densidade de cruzamentos]
      es: [densidad de intersecciones]
      vi: [mật độ nút giao]
      id: [kepadatan persimpangan]

  - code: ULV-ST5
    name: dead_end_share
    labels: {en: Dead-end share, fr: Part des impasses}
    definition: >-
      Dead ends as a share of all dead ends and consolidated intersections inside the envelope. A
      road that merely leaves the envelope is no dead end; one that goes on only as a path, track
      or service road is. A stub within the tolerance is part of its junction.
    unit: "%"
    kind: share
    formula: 100 * (dead_ends / (dead_ends + intersections))
    raw:
      dead_ends: {unit: intersections, measure: streets.form.dead_ends, parameters: *network}
      intersections: {unit: intersections, measure: streets.form.intersections, parameters: *network}
    context:
      roads: {unit: km, measure: streets.form.road_km, parameters: *network}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets]
    method: streets
    perimeter: envelope
    needs: [osm]
    bounds: [0, 100]
    band: [0, 100]
    terms:
      en: [dead ends, cul-de-sac]
      fr: [impasses, culs-de-sac]
      ar: [طرق مسدودة]
      pt: [ruas sem saída]
      es: [calles sin salida]
      vi: [đường cụt, ngõ cụt]
      id: [jalan buntu]

  - code: ULV-ST6
    name: street_circuity
    labels: {en: Street circuity, fr: Sinuosité des rues}
    definition: >-
      Length of the road links that have both ends inside the envelope, divided by the sum of the
      straight distances between their ends. A link runs from one junction or dead end to the
      next. Straight streets give 1.
    unit: ratio
    kind: ratio
    formula: along / straight
    raw:
      along: {unit: km, measure: streets.form.link_km, parameters: *network}
      straight: {unit: km, measure: streets.form.chord_km, parameters: *network}
    context:
      roads: {unit: km, measure: streets.form.road_km, parameters: *network}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets]
    method: streets
    perimeter: envelope
    needs: [osm]
    bounds: [0.999, null]
    band: [0.999, 3]
    terms:
      en: [circuity, sinuosity]
      fr: [sinuosité, indice de détour]
      ar: [تعرج الشوارع]
      pt: [sinuosidade]
      es: [sinuosidad]
      vi: [độ quanh co]
      id: [kelokan jalan]

  - code: ULV-ST7
    name: street_orientation_order
    labels: {en: Street orientation order, fr: Ordre d'orientation des rues}
    definition: >-
      How closely the road links follow one grid, from the entropy of their end-to-end bearings in
      36 bins, each link counting once in each direction (Boeing 2019). One perfect grid gives 1,
      and streets that run equally in all directions give 0.
    unit: index
    kind: index
    formula: 1 - min(1, max(0, (entropy - ln(4)) / ln(9))) ** 2
    raw:
      entropy: {unit: index, measure: streets.form.entropy, parameters: *network}
    context:
      roads: {unit: km, measure: streets.form.road_km, parameters: *network}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets]
    method: streets
    perimeter: envelope
    needs: [osm]
    bounds: [0, 1]
    band: [0, 1]
    terms:
      en: [street orientation, grid order]
      fr: [orientation des rues, trame viaire]
      ar: [اتجاه الشوارع]
      pt: [orientação das ruas]
      es: [orientación de las calles]
      vi: [hướng đường phố]
      id: [orientasi jalan]

  - code: ULV-ST8
    name: block_size
    labels: {en: Median block size, fr: Taille médiane des îlots}
    definition: >-
      Median area of the pieces of land that roads enclose, among those whose centre is inside the
      envelope. Central reservations and traffic islands, whose mean width (twice the area over
      the perimeter) is under the recorded limit, are left out.
    unit: ha
    kind: ratio
    formula: block
    raw:
      block: {unit: ha, measure: streets.form.median_block_ha, parameters: *network}
    context:
      roads: {unit: km, measure: streets.form.road_km, parameters: *network}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets]
    method: streets
    perimeter: envelope
    needs: [osm]
    bounds: [0, null]
    band: [0, 1000]
    terms:
      en: [block size, city block]
      fr: [taille des îlots, îlot urbain]
      ar: [مساحة البلوك, المربع السكني]
      pt: [tamanho do quarteirão, quadra]
      es: [tamaño de manzana]
      vi: [diện tích ô phố]
      id: [ukuran blok]

  - code: ULV-ST9
    name: four_way_share
    labels: {en: Four-way intersection share, fr: Part des carrefours à quatre branches}
    definition: >-
      Share of the consolidated intersections that have four or more arms. Roads that leave an
      intersection side by side, as the two halves of a dual carriageway do, are one arm.
    unit: "%"
    kind: share
    formula: 100 * (four_way / intersections)
    raw:
      four_way: {unit: intersections, measure: streets.form.four_way, parameters: *network}
      intersections: {unit: intersections, measure: streets.form.intersections, parameters: *network}
    context:
      roads: {unit: km, measure: streets.form.road_km, parameters: *network}
      built: {unit: km², cell: [built_area]}
    checks: [*sparse_streets]
    method: streets
    perimeter: envelope
    needs: [osm]
    bounds: [0, 100]
    band: [0, 100]
    terms:
      en: [four-way intersections, crossroads]
      fr: [carrefours à quatre branches]
      ar: [تقاطعات رباعية]
      pt: [cruzamentos de quatro vias]
      es: [intersecciones de cuatro vías]
      vi: [ngã tư]
      id: [simpang empat]
