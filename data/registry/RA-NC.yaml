group: RA-NC
labels: {en: National context, fr: Contexte national}
indicators:
  - code: RA-NC1
    name: national_urban_share
    labels:
      en: Urban share of the national population
      fr: Taux d'urbanisation national
    definition: >-
      People living in areas that the national statistics office defines as urban, as a share of
      the country's population (World Bank series SP.URB.TOTL.IN.ZS). Countries define urban
      differently. The year is the reference year if one is set, and otherwise the latest with a
      figure.
    unit: "%"
    kind: share
    formula: figure
    raw:
      figure:
        unit: "%"
        measure: national.latest.figure
        parameters: {series: SP.URB.TOTL.IN.ZS}
    method: national_context
    perimeter: point
    needs: [national]
    tiers: [national]
    bounds: [0, 100]
    band: [5, 100]
    note: A figure for the whole country, the same for each of its cities.
    terms:
      en: [urban population share, urbanisation rate, level of urbanization]
      fr: [taux d'urbanisation, part de la population urbaine]
      ar: [نسبة التحضر, نسبة سكان الحضر]
      pt: [taxa de urbanização, percentagem da população urbana]
      es: [tasa de urbanización, porcentaje de población urbana]
      vi: [tỷ lệ đô thị hóa, tỷ lệ dân số thành thị]
      id: [tingkat urbanisasi nasional]

  - code: RA-NC2
    name: national_population
    labels:
      en: National population
      fr: Population nationale
    definition: >-
      Mid-year estimate of all the country's residents, whatever their citizenship or legal status
      (World Bank series SP.POP.TOTL). The year is the reference year if one is set, and otherwise
      the latest with a figure.
    unit: people
    kind: count
    formula: figure
    raw:
      figure:
        unit: people
        measure: national.latest.figure
        parameters: {series: SP.POP.TOTL}
    method: national_context
    perimeter: point
    needs: [national]
    tiers: [national]
    bounds: [1, 3000000000]
    band: [5000, 1700000000]
    note: A figure for the whole country, the same for each of its cities.
    terms:
      en: [national population, population of the country]
      fr: [population nationale, population du pays]
      ar: [إجمالي سكان الدولة, عدد السكان على المستوى الوطني]
      pt: [população nacional, população do país]
      es: [población nacional, población del país]
      vi: [dân số cả nước, dân số toàn quốc]
      id: [jumlah penduduk nasional]

  - code: RA-NC3
    name: national_gdp_per_person
    labels:
      en: National GDP per person
      fr: PIB national par habitant
    definition: >-
      The country's gross domestic product divided by its mid-year population, in current US
      dollars, with no adjustment for inflation or purchasing power (World Bank series
      NY.GDP.PCAP.CD). The year is the reference year if one is set, and otherwise the latest with
      a figure.
    unit: USD per person
    kind: ratio
    formula: figure
    raw:
      figure:
        unit: USD per person
        measure: national.latest.figure
        parameters: {series: NY.GDP.PCAP.CD}
    method: national_context
    perimeter: point
    needs: [national]
    tiers: [national]
    bounds: [1, 1000000]
    band: [100, 300000]
    note: A figure for the whole country, the same for each of its cities.
    terms:
      en: [GDP per capita, gross domestic product per person]
      fr: [PIB par habitant, produit intérieur brut par habitant]
      ar: [نصيب الفرد من الناتج المحلي الإجمالي]
      pt: [PIB per capita, produto interno bruto por habitante]
      es: [PIB per cápita, producto interno bruto por habitante]
      vi: [GDP bình quân đầu người]
      id: [PDB per kapita]

  - code: RA-NC4
    name: nd_gain_index
    labels:
      en: ND-GAIN country index
      fr: Indice ND-GAIN du pays
    definition: >-
      The Notre Dame Global Adaptation Initiative's score for the country: fifty times the sum of
      one and its readiness to adapt less its vulnerability to climate change. It runs from 0 to
      100, and higher is better. The year is the reference year if one is set, and otherwise the
      latest with a figure.
    unit: index
    kind: index
    formula: figure
    raw:
      figure:
        unit: index
        measure: national.latest.figure
        parameters: {series: ND-GAIN.index}
    method: national_context
    perimeter: point
    needs: [national]
    tiers: [national]
    bounds: [0, 100]
    band: [20, 85]
    note: A figure for the whole country, the same for each of its cities.
    terms:
      en: [ND-GAIN index, climate adaptation index]
      fr: [indice ND-GAIN, indice d'adaptation climatique]
      ar: [مؤشر نوتردام للتكيف العالمي, مؤشر التكيف مع تغير المناخ]
      pt: [índice ND-GAIN, índice de adaptação climática]
      es: [índice ND-GAIN, índice de adaptación climática]
      vi: [chỉ số ND-GAIN, chỉ số thích ứng khí hậu]
      id: [indeks ND-GAIN]

  - code: RA-NC5
    name: nd_gain_vulnerability
    labels:
      en: ND-GAIN vulnerability
      fr: Vulnérabilité ND-GAIN
    definition: >-
      The Notre Dame Global Adaptation Initiative's score for the country's exposure, sensitivity
      and capacity to adapt to climate change in food, water, health, ecosystem services, human
      habitat and infrastructure. It runs from 0 to 1, and lower is better. The year is the
      reference year if one is set, and otherwise the latest with a figure.
    unit: index
    kind: index
    formula: figure
    raw:
      figure:
        unit: index
        measure: national.latest.figure
        parameters: {series: ND-GAIN.vulnerability}
    method: national_context
    perimeter: point
    needs: [national]
    tiers: [national]
    bounds: [0, 1]
    band: [0.2, 0.75]
    note: A figure for the whole country, the same for each of its cities.
    terms:
      en: [ND-GAIN vulnerability, climate vulnerability score]
      fr: [vulnérabilité ND-GAIN, indice de vulnérabilité climatique]
      ar: [مؤشر قابلية التأثر بتغير المناخ, الهشاشة المناخية]
      pt: [vulnerabilidade ND-GAIN, índice de vulnerabilidade climática]
      es: [vulnerabilidad ND-GAIN, índice de vulnerabilidad climática]
      vi: [mức độ dễ bị tổn thương ND-GAIN, chỉ số dễ bị tổn thương do khí hậu]
      id: [kerentanan iklim]
