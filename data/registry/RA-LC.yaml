group: RA-LC
labels: {en: Land consumption, fr: Consommation foncière}
indicators:
  - code: RA-LC1
    name: built_area
    labels: {en: Built-up area, fr: Surface bâtie}
    definition: >-
      The built surface inside the envelope, summed from one built-up grid with each cell weighted
      by the share of it that the envelope covers. The epoch is the reference year or else the
      latest that is not a projection.
    unit: km²
    kind: count
    formula: built
    raw:
      built: {unit: km², measure: built.surface.built_km2}
    method: built_up
    perimeter: envelope
    needs: [built_up]
    bounds: [0, 100000]
    band: [0, 10000]
    note: >-
      Products differ in what they call built: GHSL counts roofs, and land-cover products add
      streets and yards. Compare cities within one product.
    terms:
      en: [built-up area, built surface]
      fr: [surface bâtie, espace bâti]
      ar: [المساحة المبنية, الكتلة العمرانية]
      pt: [área construída, área edificada]
      es: [superficie construida, área edificada]
      vi: [diện tích đất xây dựng]
      id: [luas lahan terbangun]

  - code: RA-LC2
    name: built_share
    labels: {en: Built share of the land, fr: Part bâtie des terres}
    definition: >-
      The built surface as a share of the envelope's land, which is the envelope less the sea and
      permanent water. Land for which the grid has no data is left out.
    unit: "%"
    kind: share
    formula: 100 * (built / (land - unmapped))
    raw:
      built: {unit: km², measure: land.buildings.built_km2}
      land: {unit: km², measure: land.buildings.land_km2}
      unmapped: {unit: km², measure: land.buildings.unmapped_km2}
    method: built_up
    perimeter: envelope
    needs: [built_up]
    uses: [land_cover, osm, elevation, population]
    bounds: [0, 100]
    terms:
      en: [built-up share, building coverage]
      fr: [part de la surface bâtie, taux d'emprise au sol]
      ar: [نسبة المساحة المبنية]
      pt: [proporção de área construída]
      es: [porcentaje de superficie construida]
      vi: [tỷ lệ đất xây dựng]
      id: [persentase lahan terbangun]

  - code: RA-LC3
    name: built_area_per_person
    labels: {en: Built-up area per person, fr: Surface bâtie par habitant}
    definition: >-
      The built surface inside the envelope divided by its grid population.
    unit: m² per person
    kind: ratio
    formula: 1000000 * built / people
    raw:
      built: {unit: km², measure: built.surface.built_km2}
      people: {unit: people, cell: [population]}
    method: built_up
    perimeter: envelope
    needs: [built_up, population]
    bounds: [0, null]
    band: [0, 5000]
    standard: SDG 11.3.1 (secondary)
    terms:
      en: [built-up area per capita]
      fr: [surface bâtie par habitant]
      ar: [نصيب الفرد من المساحة المبنية]
      pt: [área construída por habitante]
      es: [superficie construida por habitante]
      vi: [diện tích đất xây dựng bình quân đầu người]
      id: [lahan terbangun per kapita]

  - code: RA-LC4
    name: net_density
    labels: {en: Net population density, fr: Densité nette de population}
    definition: >-
      The envelope's grid population divided by the area of its urban fabric, which is the land
      in the cells that are at least 10% built. It rises with finer grids, so compare it only
      within one product.
    unit: people per km²
    kind: ratio
    formula: people / fabric
    raw:
      people: {unit: people, cell: [population]}
      fabric:
        unit: km²
        measure: land.fabric.fabric_km2
        parameters: {threshold: 0.1}
    method: built_up
    perimeter: envelope
    needs: [built_up, population]
    uses: [land_cover, osm, elevation]
    bounds: [0, null]
    band: [0, 200000]
    terms:
      en: [net density, built-up area density]
      fr: [densité nette]
      ar: [الكثافة السكانية الصافية]
      pt: [densidade líquida]
      es: [densidad neta]
      vi: [mật độ dân số thuần]
      id: [kepadatan penduduk bersih]

  - code: RA-LC5
    name: land_consumption_rate
    labels: {en: Land consumption rate, fr: Taux de consommation foncière}
    definition: >-
      The built surface gained inside the envelope in an average year, as a share of the surface at
      the start, between the first and the latest epoch of one built-up product. Projected epochs
      are used only where fewer than two others exist.
    unit: "% per year"
    kind: rate
    formula: 100 * (last - first) / first / span
    raw:
      first: {unit: km², measure: built.change.first}
      last: {unit: km², measure: built.change.last}
      span: {unit: years, measure: built.change.years}
    method: land_consumption
    perimeter: envelope
    needs: [built_up]
    bounds: [null, null]
    band: [-10, 60]
    standard: SDG 11.3.1 (component)
    terms:
      en: [land consumption rate, urban expansion rate]
      fr: [taux de consommation foncière, étalement urbain]
      ar: [معدل استهلاك الأراضي, التوسع العمراني]
      pt: [taxa de consumo do solo, expansão urbana]
      es: [tasa de consumo de suelo, expansión urbana]
      vi: [tốc độ sử dụng đất, mở rộng đô thị]
      id: [laju perluasan lahan terbangun]

  - code: RA-LC6
    name: land_use_efficiency
    labels:
      en: Land consumption to population growth
      fr: Consommation foncière rapportée à la croissance démographique
    definition: >-
      The land consumption rate divided by the population growth rate. As in the SDG metadata, the
      land rate is (last − first) ÷ first ÷ years, and the population rate is ln(last ÷ first) ÷
      years. Both are inside the envelope, between the first and the latest year that one built-up
      product and one population product share. The two forms differ, so land and people that grow
      alike give a ratio above 1, the more so over a long span.
    unit: ratio
    kind: ratio
    formula: land_rate / population_rate
    raw:
      land_rate: {unit: "% per year", measure: built.efficiency.land_rate}
      population_rate: {unit: "% per year", measure: built.efficiency.population_rate}
      population: {unit: people, cell: [population]}
    checks:
      - code: steady_population
        formula: abs(population_rate)
        range: [0.1, null]
        text: The population hardly changed, so the ratio is unstable. Read its two rates instead.
    method: land_consumption
    perimeter: envelope
    needs: [built_up, population]
    bounds: [null, null]
    band: [-100, 100]
    note: >-
      Modelled: population grids spread people over built land, so the two rates are not
      independent.
    standard: SDG 11.3.1
    terms:
      en: [ratio of land consumption rate to population growth rate, land use efficiency]
      fr: [efficacité de l'utilisation des terres]
      ar: [نسبة معدل استهلاك الأراضي إلى معدل النمو السكاني]
      pt: [eficiência do uso do solo]
      es: [eficiencia del uso del suelo]
      vi: [hiệu quả sử dụng đất]
      id: [efisiensi penggunaan lahan]

  - code: RA-LC7
    name: infill_share
    labels: {en: Infill share of new building, fr: Part de la densification dans le bâti nouveau}
    definition: >-
      Of the built surface added inside the envelope between the first and the latest epoch of one
      product, the share in cells whose surroundings were already at least 10% built at the first.
      The surroundings are the cells centred within 564 m, a disc of 1 km². The rest is extension.
      Surface that was lost is not deducted.
    unit: "%"
    kind: share
    formula: 100 * infill / (infill + extension)
    raw:
      infill:
        unit: km²
        measure: built.additions.infill_km2
        parameters: {threshold: 0.1, radius_m: 564}
      extension:
        unit: km²
        measure: built.additions.extension_km2
        parameters: {threshold: 0.1, radius_m: 564}
    method: land_consumption
    perimeter: envelope
    needs: [built_up]
    bounds: [0, 100]
    terms:
      en: [infill, urban extension]
      fr: [densification, extension urbaine]
      ar: [التكثيف العمراني, الامتداد العمراني]
      pt: [preenchimento urbano, extensão urbana]
      es: [relleno urbano, extensión urbana]
      vi: [phát triển xen cấy]
      id: [pembangunan lahan sisipan]

  - code: RA-LC8
    name: built_compactness
    labels: {en: Compactness of the built-up area, fr: Compacité de la tache urbaine}
    definition: >-
      The moment of inertia of a disc as large as the urban fabric (the cells at least 10% built),
      divided by that of the fabric about its own centre: 1 for a disc, near 0 for a ribbon or
      scattered patches. It has no value where the fabric fills over 90% of the envelope, since it
      would then measure the envelope, or has fewer than ten cells.
    unit: index
    kind: index
    formula: compactness
    raw:
      compactness:
        unit: index
        measure: built.fabric.compactness
        parameters: {threshold: 0.1}
    method: built_up
    perimeter: envelope
    needs: [built_up]
    bounds: [0, 1]
    terms:
      en: [urban compactness]
      fr: [compacité urbaine]
      ar: [التراص العمراني]
      pt: [compacidade urbana]
      es: [compacidad urbana]
      vi: [độ nén đô thị]
      id: [kekompakan kota]

  - code: RA-LC9
    name: built_volume_per_person
    labels: {en: Built volume per person, fr: Volume bâti par habitant}
    definition: >-
      The volume of all buildings inside the envelope, residential or not, summed from one grid
      and divided by the grid population.
    unit: m³ per person
    kind: ratio
    formula: volume / people
    raw:
      volume: {unit: m³, measure: built.volume.volume_m3}
      people: {unit: people, cell: [population]}
    method: buildings
    perimeter: envelope
    needs: [built_volume, population]
    bounds: [0, null]
    band: [0, 50000]
    terms:
      en: [built volume per capita]
      fr: [volume bâti par habitant]
      ar: [نصيب الفرد من الحجم المبني]
      pt: [volume construído por habitante]
      es: [volumen construido por habitante]
      vi: [khối tích xây dựng bình quân đầu người]
      id: [volume bangunan per kapita]

  - code: RA-LC10
    name: non_residential_share
    labels: {en: Non-residential share of the built surface, fr: Part non résidentielle du bâti}
    definition: >-
      Non-residential built surface as a share of all built surface inside the envelope, from two
      grids of one producer and one year. The total includes the non-residential part.
    unit: "%"
    kind: share
    formula: 100 * non_residential / built
    raw:
      non_residential: {unit: km², measure: built.use.non_residential_km2}
      built: {unit: km², measure: built.use.built_km2}
    method: buildings
    perimeter: envelope
    needs: [built_up, built_up_nres]
    bounds: [0, 100]
    terms:
      en: [non-residential built-up area]
      fr: [bâti non résidentiel]
      ar: [المباني غير السكنية]
      pt: [área construída não residencial]
      es: [superficie construida no residencial]
      vi: [diện tích xây dựng ngoài nhà ở]
      id: [bangunan bukan tempat tinggal]

  - code: RA-LC11
    name: mean_building_height
    labels: {en: Mean building height, fr: Hauteur moyenne des bâtiments}
    definition: >-
      The mean height of the buildings in each grid cell, averaged over the envelope with each cell
      weighted by its built surface. Built surface that has no height is left out.
    unit: m
    kind: ratio
    formula: height
    raw:
      height:
        unit: m
        measure: heights.buildings.mean
        parameters: {threshold: 15}
    method: building_height
    perimeter: envelope
    needs: [net_building_height, built_up]
    bounds: [0, 900]
    band: [2, 80]
    note: >-
      Heights are estimated from satellites as a mean for each cell, so single towers do not show.
    terms:
      en: [building height]
      fr: [hauteur des bâtiments]
      ar: [ارتفاع المباني]
      pt: [altura dos edifícios]
      es: [altura de los edificios]
      vi: [chiều cao công trình]
      id: [tinggi bangunan]

  - code: RA-LC12
    name: tall_building_share
    labels: {en: Built surface over 15 m high, fr: Part du bâti de plus de 15 m}
    definition: >-
      The built surface in grid cells whose buildings average over 15 m, about five storeys, as a
      share of the envelope's built surface that has a height.
    unit: "%"
    kind: share
    formula: 100 * tall / built
    raw:
      tall:
        unit: km²
        measure: heights.buildings.above
        parameters: {threshold: 15}
      built:
        unit: km²
        measure: heights.buildings.total
        parameters: {threshold: 15}
    method: building_height
    perimeter: envelope
    needs: [net_building_height, built_up]
    bounds: [0, 100]
    note: >-
      Heights are estimated from satellites as a mean for each cell, so single towers do not show.
    terms:
      en: [high-rise buildings]
      fr: [immeubles de grande hauteur]
      ar: [المباني المرتفعة]
      pt: [edifícios altos]
      es: [edificios en altura]
      vi: [nhà cao tầng]
      id: [bangunan bertingkat tinggi]
