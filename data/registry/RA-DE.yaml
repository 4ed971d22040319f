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
      id: [penduduk, jumlah penduduk]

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
      id: [penduduk, jumlah penduduk, sensus penduduk]
    tables:
      topic: [people]
      printed:
        - people
        - en: census population, enumerated population, population count, all sexes
          fr: population recensée, nombre d'habitants
          es: número total de personas, población empadronada, número de habitantes,
            población efectivamente censada
          pt: total de habitantes, número de habitantes, efectivo da população
          ar: تعداد السكان, عدد سكان, السكان البلديون
          vi: quy mô dân số, dân số thường trú
          id: hasil sensus penduduk, banyaknya penduduk
      numerator:
        add: [males, females]
      never:
        - projected
        - household_heads
        - employed
        - unemployed
        - labour_force
        - inactive
        - en: literate, illiterate, disability, voters, migrants, poor
          fr: analphabète, handicap, électeurs, migrants, pauvres
          es: analfabeta, discapacidad, electores, migrantes, pobres
          pt: analfabeta, deficiência, eleitores, migrantes, pobres
          ar: الأميون, الإعاقة, الناخبون, المهاجرون, الفقراء
          vi: biết chữ, khuyết tật, cử tri, di cư
          id: buta huruf, disabilitas, pemilih, migran, miskin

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
      id: [laju pertumbuhan penduduk]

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
    band: [0, 200000]
    standard: ISO 37120 profile
    terms:
      en: [population density]
      fr: [densité de population]
      ar: [الكثافة السكانية]
      pt: [densidade populacional]
      es: [densidad de población]
      vi: [mật độ dân số]
      id: [kepadatan penduduk]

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
    band: [0, 400000]
    terms:
      en: [population-weighted density]
      fr: [densité pondérée]
      ar: [الكثافة السكانية المرجحة]
      pt: [densidade ponderada]
      es: [densidad ponderada]
      vi: [mật độ dân số gia quyền]
      id: [kepadatan penduduk tertimbang]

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
      id: [konsentrasi penduduk]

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
      id: [rata-rata anggota rumah tangga]
    tables:
      printed:
        - en: average household size, mean household size, household size,
            average size of household, persons per household,
            average number of persons per household, hh size, avg hh size, household size avg,
            average size of households, members per household, average family size
          fr: taille moyenne des ménages, taille moyenne du ménage, taille des ménages,
            personnes par ménage, membres par ménage
          es: tamaño promedio del hogar, tamaño medio del hogar, tamaño del hogar,
            personas por hogar, promedio de personas por hogar, integrantes por hogar,
            miembros por hogar, promedio de miembros del hogar
          pt: tamanho médio do agregado familiar, dimensão média do agregado, pessoas por agregado,
            membros por agregado, média de moradores, moradores por domicílio,
            média de moradores em domicílios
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

  - code: RA-DE8
    name: households
    labels: {en: Households, fr: Ménages}
    definition: >-
      Private households, each one person or a group who live together and share their meals or
      budget, counted by the latest population census in the statistical units that make up the
      city. Institutions, counts of dwellings and projections do not count.
    unit: households
    kind: count
    formula: households
    raw:
      households: {unit: households, about: private households counted by the census}
    tiers: [city]
    bounds: [1, 100000000]
    band: [200, 15000000]
    standard: ISO 37120 profile
    terms:
      en: [number of households, total households]
      fr: [nombre de ménages, ménages ordinaires]
      ar: [عدد الأسر, جملة الأسر]
      pt: [número de agregados familiares, domicílios particulares ocupados]
      es: [número de hogares, total de hogares]
      vi: [số hộ, tổng số hộ]
      id: [jumlah rumah tangga]
    tables:
      printed: [households]
      never:
        - projected
        - en: household population, poor households, agricultural households, beneficiary
          fr: population des ménages, ménages pauvres, ménages agricoles, bénéficiaires
          es: población en hogares, hogares pobres, beneficiarios
          pt: moradores, agregados pobres, beneficiários
          ar: أفراد الأسر, الأسر الفقيرة, المستفيدة
          vi: hộ nghèo, hộ cận nghèo, hộ kinh doanh
          id: anggota rumah tangga, rumah tangga miskin, rumah tangga pertanian, penerima

  - code: RA-DE9
    name: sex_ratio
    labels: {en: Sex ratio, fr: Rapport de masculinité}
    definition: >-
      Male usual residents of all ages for every 100 female ones, in the latest population census.
      Ratios at birth or for one age group do not count. Females per 1,000 males is another figure:
      cite the two counts instead.
    unit: males per 100 females
    kind: ratio
    formula: ratio
    raw:
      ratio: {unit: males per 100 females, about: males per 100 females of all ages}
    tiers: [city, district]
    bounds: [20, 5000]
    band: [75, 135]
    standard: ISO 37120 profile
    terms:
      en: [sex ratio, males per 100 females]
      fr: [rapport de masculinité, hommes pour 100 femmes]
      ar: [نسبة النوع, نسبة الجنس]
      pt: [razão de sexo, índice de masculinidade]
      es: [índice de masculinidad, relación hombres-mujeres]
      vi: [tỷ số giới tính]
      id: [rasio jenis kelamin]
    tables:
      printed:
        - en: sex ratio, males per 100 females, masculinity ratio, gender ratio
          fr: rapport de masculinité, hommes pour 100 femmes, sex-ratio
          es: índice de masculinidad, razón de sexo, relación hombres-mujeres,
            hombres por cada 100 mujeres, razón de masculinidad, REL_H_M
          pt: razão de sexo, índice de masculinidade, relação de masculinidade,
            homens por 100 mulheres
          ar: نسبة النوع, نسبة الجنس, نسبة الذكورة, ذكر لكل 100 أنثى
          vi: tỷ số giới tính, số nam/100 nữ
          id: rasio jenis kelamin, sex ratio, nisbah kelamin
      topic: [people]
      numerator:
        named: [males]
      denominator:
        named: [females]
      never:
        - projected
        - household_heads
        - employed
        - unemployed
        - labour_force
        - en: at birth, child sex ratio, females per 1000 males, females per 100 males, births,
            deaths, pupils, literate, voters
          fr: à la naissance, femmes pour 100 hommes, naissances, décès, élèves, électeurs
          es: masculinidad al nacer, índice de feminidad, nacimientos, defunciones, alumnos, analfabeta,
            electores
          pt: ao nascer, mulheres por 100 homens, nascimentos, óbitos, alunos, eleitores
          ar: عند الولادة, المواليد, الوفيات, التلاميذ, الناخبون
          vi: khi sinh, trẻ em mới sinh, học sinh, cử tri
          id: saat lahir, kelahiran, kematian, murid, pemilih

  - code: RA-DE10
    name: urban_share
    labels: {en: Urban share of the population, fr: Part de la population urbaine}
    definition: >-
      Usual residents of the areas that the latest population census classes as urban, as a share
      of all usual residents of the municipality or district that holds the city. Shares of
      households or of land do not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: residents of areas classed as urban}
    tiers: [city, district]
    bounds: [0, 100]
    band: [10, 100]
    note: >-
      Each country has its own definition of urban, and the share depends on how much countryside
      the boundary takes in.
    terms:
      en: [urban population, percent urban, urban proportion]
      fr: [taux d'urbanisation, population urbaine]
      ar: [نسبة التحضر, سكان الحضر]
      pt: [taxa de urbanização, população urbana]
      es: [porcentaje de población urbana, grado de urbanización]
      vi: [tỷ lệ dân số thành thị, tỷ lệ đô thị hóa]
      id: [penduduk perkotaan, tingkat urbanisasi]
    tables:
      topic: [people]
      printed:
        - en: urban proportion, percent urban, percentage urban, urban share,
            share of urban population, level of urbanisation, level of urbanization,
            urbanisation rate, urbanization rate
          fr: taux d'urbanisation, part de la population urbaine, proportion urbaine
          es: porcentaje de población urbana, porcentaje urbano, grado de urbanización,
            tasa de urbanización
          pt: taxa de urbanização, grau de urbanização, percentagem da população urbana
          ar: نسبة التحضر, نسبة التمدن, نسبة سكان الحضر
          vi: tỷ lệ dân số thành thị, tỷ lệ đô thị hóa, tỷ trọng dân số thành thị
          id: persentase penduduk perkotaan, tingkat urbanisasi
      numerator:
        named: [urban]
      denominator:
        named: [people, total]
      others:
        - en: rural, rural population, rural area
          fr: rural, rurale, milieu rural, population rurale
          es: rural, área rural, población rural, centros poblados y rural disperso, resto
          pt: rural, área rural, meio rural, população rural
          ar: ريف, ريفي, الوسط القروي, سكان الريف, وسط غير بلدي
          vi: nông thôn, dân số nông thôn
          id: perdesaan, pedesaan, penduduk perdesaan
      never: [projected, households, household_heads, employed, unemployed, labour_force]

  - code: RA-DE11
    name: under_15_share
    labels: {en: Population under 15, fr: Population de moins de 15 ans}
    definition: >-
      Usual residents aged 0 to 14 in completed years, as a share of all usual residents, both
      sexes, in the latest population census. People whose age is not stated count only in the
      total. Other age limits and projections do not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: residents aged 0 to 14}
    tiers: [city, district]
    bounds: [0, 100]
    band: [8, 55]
    standard: ISO 37120 profile
    terms:
      en: [population under 15, population aged 0-14]
      fr: [moins de 15 ans, population de 0 à 14 ans]
      ar: [السكان أقل من 15 سنة, السكان دون 15 سنة]
      pt: [população de 0 a 14 anos, menores de 15 anos]
      es: [población de 0 a 14 años, menores de 15 años]
      vi: [dân số dưới 15 tuổi, dân số 0-14 tuổi]
      id: [penduduk usia 0-14 tahun]
    tables:
      topic: [age]
      printed:
        - en: percentage under 15, share under 15, proportion aged 0-14, percent aged 0-14
          fr: part des moins de 15 ans, proportion des moins de 15 ans
          es: porcentaje de menores de 15 años, porcentaje de población de 0 a 14 años
          pt: proporção de menores de 15 anos, percentagem da população de 0 a 14 anos
          ar: نسبة السكان أقل من 15 سنة, نسبة السكان دون 15 سنة
          vi: tỷ trọng dân số dưới 15 tuổi, tỷ lệ dân số 0-14 tuổi
          id: persentase penduduk usia 0-14, persentase penduduk di bawah 15 tahun
      numerator:
        named:
          - en: under 15, below 15, less than 15, 0-14, 00-14, 0 to 14
            fr: moins de 15 ans, 0 à 14 ans
            es: menores de 15, menos de 15, 0 a 14, POB0_14
            pt: menos de 15 anos, 0 a 14 anos
            ar: أقل من 15, دون 15
            vi: dưới 15 tuổi, 0-14 tuổi
            id: di bawah 15 tahun, 0-14 tahun
        ages: [0, 14]
      denominator:
        named: [people, total]
      never: [projected, household_heads, employed, unemployed, labour_force, deaths]

  - code: RA-DE12
    name: over_64_share
    labels: {en: Population aged 65 and over, fr: Population de 65 ans et plus}
    definition: >-
      Usual residents aged 65 and over in completed years, as a share of all usual residents, both
      sexes, in the latest population census. People whose age is not stated count only in the
      total. Shares from the age of 60, and projections, do not count.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: residents aged 65 and over}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0.5, 30]
    standard: ISO 37120 profile
    terms:
      en: [population aged 65 and over, 65 years and above]
      fr: [65 ans et plus, population de 65 ans et plus]
      ar: [السكان 65 سنة فأكثر]
      pt: [população de 65 anos ou mais, 65 e mais anos]
      es: [población de 65 años y más]
      vi: [dân số từ 65 tuổi trở lên]
      id: [penduduk usia 65 tahun ke atas]
    tables:
      topic: [age]
      printed:
        - en: percentage aged 65 and over, share aged 65 and over, proportion aged 65 and over
          fr: part des 65 ans et plus, proportion des 65 ans et plus
          es: porcentaje de población de 65 años y más, porcentaje de mayores de 64 años
          pt: proporção de 65 anos ou mais, percentagem da população de 65 e mais anos
          ar: نسبة السكان 65 سنة فأكثر, نسبة السكان 65 سنة فما فوق
          vi: tỷ trọng dân số từ 65 tuổi trở lên, tỷ lệ dân số 65 tuổi trở lên
          id: persentase penduduk usia 65 tahun ke atas
      numerator:
        named:
          - en: 65 and over, 65 and above, 65 years and over, 65 years and above, 65 or older,
              65 plus, over 64
            fr: 65 ans et plus, 65 ans ou plus
            es: 65 y más, 65 años y más, 65 años o más, POB65_MAS
            pt: 65 anos ou mais, 65 e mais, 65 anos e mais
            ar: 65 سنة فأكثر, 65 فأكثر, 65 سنة فما فوق
            vi: 65 tuổi trở lên
            id: 65 tahun ke atas
        ages: [65, null]
      denominator:
        named: [people, total]
      never: [projected, household_heads, employed, unemployed, labour_force, deaths]

  - code: RA-DE13
    name: intercensal_growth
    labels:
      en: Population growth between censuses
      fr: Croissance démographique intercensitaire
    definition: >-
      Compound annual change in the usual residents of the same territory between the two latest
      population censuses, dated by the later one. It is the rate as published, or else
      100 * ((later / earlier) ** (1 / years) - 1) from the two counts and the years between them.
      The change over the whole period, natural increase and projections do not count.
    unit: "% per year"
    kind: rate
    formula: rate
    raw:
      rate: {unit: "% per year", about: mean annual growth between the two latest censuses}
    tiers: [city, district]
    bounds: [-50, 100]
    band: [-3, 12]
    note: >-
      A boundary that moved between the censuses shows as growth, unless the earlier count was
      restated. Some offices publish an exponential rate, which is slightly lower.
    terms:
      en: [intercensal growth rate, average annual growth rate]
      fr: [taux d'accroissement annuel moyen, accroissement intercensitaire]
      ar: [معدل النمو السنوي, معدل النمو بين التعدادين]
      pt: [taxa de crescimento intercensitário, taxa média geométrica de crescimento anual]
      es: [tasa de crecimiento intercensal, tasa de crecimiento promedio anual]
      vi: [tỷ lệ tăng dân số bình quân năm]
      id: [laju pertumbuhan penduduk per tahun]
    tables:
      printed:
        - en: intercensal growth rate, annual intercensal growth rate, average annual growth rate,
            annual population growth rate, population growth rate, annual exponential growth rate,
            annual rate of population growth
          fr: taux d'accroissement annuel moyen, taux d'accroissement intercensitaire,
            taux de croissance démographique, TAAM, TAMA, taux de croissance annuel moyen,
            taux de croissance de la population, taux d'accroissement de la population
          es: tasa de crecimiento intercensal, tasa de crecimiento promedio anual,
            tasa de crecimiento media anual, tasa de crecimiento poblacional,
            tasa de crecimiento de la población, tasa de crecimiento demográfico
          pt: taxa de crescimento intercensitário, taxa média geométrica de crescimento anual,
            taxa de crescimento geométrico, taxa de crescimento médio anual, TCMA,
            taxa de crescimento da população, taxa de crescimento populacional
          ar: معدل النمو السنوي للسكان, معدل النمو السكاني, معدل التزايد السنوي,
            معدل النمو بين التعدادين
          vi: tỷ lệ tăng dân số bình quân năm, tốc độ tăng dân số bình quân
          id: laju pertumbuhan penduduk, laju pertumbuhan penduduk per tahun, LPP
      numerator:
        named: [people]
      compound: true
      never:
        - projected
        - receipts
        - en: natural increase, decadal, GDP, prices
          fr: accroissement naturel, décennal, PIB, prix
          es: crecimiento natural, crecimiento vegetativo, variación relativa, PIB, precios
          pt: crescimento natural, crescimento vegetativo, PIB, preços
          ar: الزيادة الطبيعية, الناتج المحلي, الأسعار
          vi: tăng tự nhiên, tăng cơ học, GRDP
          id: pertumbuhan alami, PDRB, harga

  - code: RA-DE14
    name: grid_under_5_share
    labels: {en: Population under 5 (grid), fr: Population de moins de 5 ans (grille)}
    definition: >-
      People aged 0 to 4 inside the envelope, as a share of those of all ages, from one set of
      grids by age group.
    unit: "%"
    kind: share
    formula: 100 * aged / people
    raw:
      aged: {unit: people, measure: ages.structure.under_5}
      people: {unit: people, measure: ages.structure.people}
    context:
      reference: {unit: people, cell: [population]}
    checks:
      - code: ages_mismatch
        formula: people / reference
        range: [0.8, 1.25]
        text: The age groups do not add up to the city's grid population.
        when_missing: note
    method: ages
    perimeter: envelope
    needs: [age_grid]
    bounds: [0, 100]
    band: [1, 25]
    note: >-
      The ages are modelled from censuses and surveys. Prefer the city's own census where it has one.
    terms:
      en: [children under five]
      fr: [enfants de moins de cinq ans]
      ar: [الأطفال دون سن الخامسة]
      pt: [crianças menores de cinco anos]
      es: [niños menores de cinco años]
      vi: [trẻ em dưới 5 tuổi]
      id: [penduduk balita]

  - code: RA-DE15
    name: grid_under_15_share
    labels: {en: Population under 15 (grid), fr: Population de moins de 15 ans (grille)}
    definition: >-
      People aged 0 to 14 inside the envelope, as a share of those of all ages, from one set of
      grids by age group.
    unit: "%"
    kind: share
    formula: 100 * aged / people
    raw:
      aged: {unit: people, measure: ages.structure.under_15}
      people: {unit: people, measure: ages.structure.people}
    context:
      reference: {unit: people, cell: [population]}
    checks:
      - code: ages_mismatch
        formula: people / reference
        range: [0.8, 1.25]
        text: The age groups do not add up to the city's grid population.
        when_missing: note
    method: ages
    perimeter: envelope
    needs: [age_grid]
    bounds: [0, 100]
    band: [8, 60]
    note: >-
      The ages are modelled from censuses and surveys. Prefer the city's own census where it has one.
    terms:
      en: [child population]
      fr: [population enfantine]
      ar: [عدد الأطفال]
      pt: [população infantil]
      es: [población infantil]
      vi: [dân số trẻ em]
      id: [penduduk usia anak]

  - code: RA-DE16
    name: grid_over_64_share
    labels: {en: Population aged 65 or over (grid), fr: Population de 65 ans ou plus (grille)}
    definition: >-
      People aged 65 or over inside the envelope, as a share of those of all ages, from one set of
      grids by age group.
    unit: "%"
    kind: share
    formula: 100 * aged / people
    raw:
      aged: {unit: people, measure: ages.structure.over_64}
      people: {unit: people, measure: ages.structure.people}
    context:
      reference: {unit: people, cell: [population]}
    checks:
      - code: ages_mismatch
        formula: people / reference
        range: [0.8, 1.25]
        text: The age groups do not add up to the city's grid population.
        when_missing: note
    method: ages
    perimeter: envelope
    needs: [age_grid]
    bounds: [0, 100]
    band: [0.3, 45]
    note: >-
      The ages are modelled from censuses and surveys. Prefer the city's own census where it has one.
    terms:
      en: [elderly population]
      fr: [population âgée]
      ar: [كبار السن]
      pt: [população idosa]
      es: [población adulta mayor]
      vi: [dân số cao tuổi]
      id: [penduduk lanjut usia]
