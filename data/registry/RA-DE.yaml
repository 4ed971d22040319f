group: RA-DE
labels: {en: Demography, fr: Démographie}
indicators:
  - code: RA-DE1
    name: population
    labels: {en: Population (grid), fr: Population (grille)}
    definition: >-
      People inside the envelope, summed from one population grid with each cell weighted by the
      share of it that the envelope covers. The epoch is the reference year or else the latest
      that is not a projection.
    unit: people
    kind: count
    formula: people
    raw:
      people: {unit: people, measure: population.count.people}
    context:
      reference: {unit: people, cell: [census_population, gazetteer_population]}
    checks:
      - code: population_mismatch
        formula: people / reference
        range: [0.67, 1.5]
        text: The grid's population is far from the census or gazetteer figure.
        when_missing: note
    method: population
    perimeter: envelope
    needs: [population]
    bounds: [0, 200000000]
    band: [0, 45000000]
    standard: ISO 37120 profile
    terms:
      en: [population, inhabitants, residents]
      fr: [population, habitants]
      ar: [السكان, عدد السكان]
      pt: [população, habitantes]
      es: [población, habitantes]
      vi: [dân số]

  - code: RA-DE2
    name: census_population
    labels: {en: Population (census), fr: Population (recensement)}
    definition: >-
      Usual residents of both sexes and all ages counted by the latest population census in the
      statistical units that make up the city. Projections and estimates do not count.
    unit: people
    kind: count
    formula: people
    raw:
      people: {unit: people, about: total census population}
    tiers: [city]
    bounds: [1, 200000000]
    band: [1000, 45000000]
    standard: ISO 37120 profile
    terms:
      en: [population, total population, census population, inhabitants]
      fr: [population, population légale, population totale, effectif de la population]
      ar: [السكان, عدد السكان, السكان القانونيون, جملة السكان]
      pt: [população, população total, população recenseada]
      es: [población, población total, número total de personas]
      vi: [dân số, tổng số dân]

  - code: RA-DE3
    name: population_growth
    labels: {en: Population growth (modelled), fr: Croissance démographique (modélisée)}
    definition: >-
      Compound annual change in the envelope's population between the first and the latest epoch
      of one grid product. Projected epochs are used only where fewer than two others exist.
    unit: "% per year"
    kind: rate
    formula: 100 * ((last / first) ** (year / span) - 1) / year
    raw:
      first: {unit: people, measure: population.change.first}
      last: {unit: people, measure: population.change.last}
      span: {unit: years, measure: population.change.years}
      population: {unit: people, cell: [population]}
    context:
      whole_grid_growth:
        unit: "% per year"
        about: growth of the whole grid, which is the national rate for a national file
        measure: population.change.grid_growth
    method: population_growth
    perimeter: envelope
    needs: [population]
    bounds: [-100, 1000]
    band: [-8, 30]
    note: >-
      Modelled: grids spread census projections over settled land, so a city's rate can echo the
      national one.
    standard: SDG 11.3.1 (component)
    terms:
      en: [population growth rate, annual growth]
      fr: [taux d'accroissement, croissance démographique]
      ar: [معدل النمو السكاني, نسبة التزايد]
      pt: [taxa de crescimento populacional]
      es: [tasa de crecimiento poblacional]
      vi: [tỷ lệ tăng dân số]

  - code: RA-DE4
    name: population_density
    labels: {en: Gross population density, fr: Densité brute de population}
    definition: >-
      The grid population divided by the envelope's land, built or open. Land is the envelope less
      the sea and permanent water.
    unit: people per km²
    kind: ratio
    formula: people / area
    raw:
      people: {unit: people, cell: [population]}
      area: {unit: km², measure: land.area.land_km2}
    method: population
    perimeter: envelope
    needs: [population]
    uses: [land_cover, osm, elevation, built_up]
    bounds: [0, 500000]
    band: [0, 60000]
    standard: ISO 37120 profile
    terms:
      en: [population density]
      fr: [densité de population]
      ar: [الكثافة السكانية]
      pt: [densidade populacional]
      es: [densidad de población]
      vi: [mật độ dân số]

  - code: RA-DE5
    name: weighted_density
    labels: {en: Population-weighted density, fr: Densité pondérée par la population}
    definition: >-
      The density of the grid cell in which the average resident lives: the mean of the cells'
      densities, each weighted by its people inside the envelope. It rises with finer grids, so
      compare it only within one product.
    unit: people per km²
    kind: ratio
    formula: density
    raw:
      density: {unit: people per km², measure: population.count.weighted_density}
      population: {unit: people, cell: [population]}
    method: population
    perimeter: envelope
    needs: [population]
    bounds: [0, 2000000]
    band: [0, 150000]
    terms:
      en: [population-weighted density]
      fr: [densité pondérée]
      ar: [الكثافة السكانية المرجحة]
      pt: [densidade ponderada]
      es: [densidad ponderada]
      vi: [mật độ dân số gia quyền]

  - code: RA-DE6
    name: population_concentration
    labels: {en: Population concentration, fr: Concentration de la population}
    definition: >-
      The Gini coefficient of people over the envelope's land, from the grid's cells: 0 when they
      are spread evenly, near 1 when they all live in one spot.
    unit: index
    kind: index
    formula: gini
    raw:
      gini: {unit: index, measure: land.concentration.gini}
      population: {unit: people, cell: [population]}
    method: population
    perimeter: envelope
    needs: [population]
    uses: [land_cover, osm, elevation, built_up]
    bounds: [0, 1]
    terms:
      en: [population concentration]
      fr: [concentration de la population]
      ar: [تركز السكان]
      pt: [concentração populacional]
      es: [concentración de la población]
      vi: [mức độ tập trung dân số]

  - code: RA-DE7
    name: household_size
    labels: {en: Mean household size, fr: Taille moyenne des ménages}
    definition: >-
      People in private households divided by the number of those households, as published from
      the latest census.
    unit: people per household
    kind: ratio
    formula: size
    raw:
      size: {unit: people per household, about: mean household size}
    tiers: [city, district]
    bounds: [1, 30]
    band: [2, 12]
    standard: ISO 37120 profile
    terms:
      en: [average household size, persons per household]
      fr: [taille moyenne des ménages]
      ar: [متوسط حجم الأسرة]
      pt: [tamanho médio do agregado familiar]
      es: [tamaño promedio del hogar, personas por hogar]
      vi: [quy mô hộ bình quân]
    tables:
      printed:
        - en: average household size, mean household size, household size,
            average size of household, persons per household,
            average number of persons per household, hh size, avg hh size, household size avg
          fr: taille moyenne des ménages, taille moyenne du ménage, taille des ménages,
            personnes par ménage
          es: tamaño promedio del hogar, tamaño medio del hogar, tamaño del hogar,
            personas por hogar, promedio de personas por hogar, integrantes por hogar,
            miembros por hogar
          pt: tamanho médio do agregado familiar, dimensão média do agregado, pessoas por agregado,
            membros por agregado, média de moradores, moradores por domicílio
          ar: متوسط حجم الأسرة, معدل حجم الأسرة, متوسط عدد أفراد الأسرة, حجم الأسرة
          vi: quy mô hộ bình quân, quy mô hộ trung bình, số người bình quân một hộ,
            nhân khẩu bình quân hộ, người/hộ
          id: rata-rata anggota rumah tangga, rata-rata banyaknya anggota rumah tangga,
            rata-rata ukuran rumah tangga, rata-rata ART
      numerator:
        named:
          - people
          - en: household population, population in households, population in private households,
              household members
            fr: population des ménages, population des ménages ordinaires, membres des ménages
            es: población en hogares, personas en hogares, población en hogares censales, POBHOG
            pt: moradores, moradores em domicílios particulares, população em agregados familiares,
              membros dos agregados
            ar: أفراد الأسر, عدد أفراد الأسر, سكان الأسر
            vi: số nhân khẩu, nhân khẩu trong hộ
            id: anggota rumah tangga, jumlah anggota rumah tangga
      denominator:
        named: [households]
      never: [projected, household_heads]
