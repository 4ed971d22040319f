group: CUE-FB
labels: {en: Firms and output, fr: Entreprises et production}
indicators:
  - code: CUE-FB1
    name: establishment_density
    labels: {en: Business establishments, fr: Établissements économiques}
    definition: >-
      Active non-farm establishments with fixed premises in the city, registered or not, counted
      by the latest economic census or business directory, per 1,000 census residents. Each site
      of a firm counts once; street vendors and government offices are left out.
    unit: establishments per 1000 people
    kind: ratio
    formula: 1000 * establishments / people
    raw:
      establishments:
        unit: establishments
        about: active non-farm establishments with fixed premises
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, 5000]
    band: [1, 250]
    standard: ISO 37120 economy
    terms:
      en: [number of establishments, business establishments]
      fr: [établissements économiques, unités économiques, nombre d'établissements]
      ar: [عدد المنشآت, المؤسسات الاقتصادية]
      pt: [número de estabelecimentos, unidades económicas]
      es: [establecimientos económicos, número de establecimientos]
      vi: [số cơ sở kinh tế, cơ sở sản xuất kinh doanh]
      id: [jumlah usaha, sensus ekonomi]
    tables:
      printed:
        - en: establishments per 1000
          fr: établissements pour 1000 habitants, établissements économiques pour 1000 habitants
          es: establecimientos por cada 1000 habitantes,
            unidades económicas por cada mil habitantes
          pt: estabelecimentos por 1000 habitantes
          ar: منشأة لكل 1000 نسمة
          vi: cơ sở kinh tế trên 1000 dân
          id: usaha per 1000 penduduk
      numerator:
        raw: establishments
        named: [establishments]
      never: [other_establishments]

  - code: CUE-FB2
    name: new_business_density
    labels: {en: New companies, fr: Créations de sociétés}
    definition: >-
      Companies with legal personality newly entered in the business register with their seat in
      the city in one calendar year, per 10,000 census residents. Sole traders, household
      businesses, branches and re-registrations are left out, and closures are not subtracted.
    unit: companies per 10000 people
    kind: rate
    formula: 10000 * companies / people
    raw:
      companies: {unit: companies, about: companies newly registered in one year}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, null]
    band: [0.2, 400]
    terms:
      en: [new companies registered, business registrations]
      fr: [créations d'entreprises, personnes morales immatriculées]
      ar: [الشركات الجديدة المؤسسة, إحداث المقاولات]
      pt: [empresas registadas, sociedades constituídas]
      es: [compañías constituidas, nuevas empresas]
      vi: [doanh nghiệp thành lập mới, doanh nghiệp đăng ký thành lập]
      id: [perusahaan baru terdaftar]
    tables:
      numerator:
        raw: companies
        named:
          - en: new companies, newly registered companies, companies incorporated,
              new incorporations, new business registrations
            fr: créations d'entreprises, sociétés créées, entreprises créées,
              nouvelles immatriculations de sociétés
            es: sociedades constituidas, empresas creadas, nuevas empresas,
              constitución de compañías
            pt: empresas constituídas, sociedades constituídas, empresas abertas, novas empresas
            ar: الشركات المؤسسة, الشركات الجديدة, المقاولات المحدثة, تأسيس الشركات
            vi: doanh nghiệp thành lập mới, doanh nghiệp đăng ký thành lập mới
            id: perusahaan baru, perusahaan baru terdaftar, pendirian perseroan
      never:
        - part_year
        - en: capital, sole proprietors, dissolved, branches
          fr: capital, personnes physiques, radiations, succursales
          es: capital, personas naturales, disueltas, sucursales
          pt: capital, MEI, dissolvidas, filiais
          ar: رأس المال, منشآت فردية, فروع
          vi: vốn đăng ký, hộ kinh doanh, giải thể, chi nhánh
          id: modal, perorangan, cabang

  - code: CUE-FB3
    name: establishment_size
    labels: {en: Mean establishment size, fr: Taille moyenne des établissements}
    definition: >-
      People engaged in active non-farm establishments with fixed premises, working owners and
      unpaid family workers included, divided by the number of those establishments in the same
      economic census or business directory. Government offices are left out of both.
    unit: people per establishment
    kind: ratio
    formula: engaged / establishments
    raw:
      engaged: {unit: people, about: people engaged in the establishments}
      establishments:
        unit: establishments
        about: active non-farm establishments with fixed premises
    tiers: [city, district]
    bounds: [1, 100000]
    band: [1, 100]
    terms:
      en: [persons engaged, employment in establishments]
      fr: [effectif employé, emploi dans les établissements]
      ar: [عدد المشتغلين بالمنشآت, عدد العاملين بالمنشآت]
      pt: [pessoal ao serviço, número de trabalhadores]
      es: [personal ocupado, plazas de empleo]
      vi: [lao động trong các cơ sở kinh tế, số lao động của cơ sở]
      id: [tenaga kerja per usaha, jumlah tenaga kerja]
    tables:
      printed:
        - en: average establishment size, persons engaged per establishment,
            employees per establishment
          fr: taille moyenne des établissements, emplois par établissement
          es: personal ocupado por unidad económica, tamaño promedio de los establecimientos
          pt: pessoas ocupadas por unidade local, dimensão média dos estabelecimentos
          ar: متوسط عدد المشتغلين بالمنشأة, متوسط حجم المنشأة
          vi: lao động bình quân một cơ sở
          id: rata-rata tenaga kerja per usaha
      numerator:
        raw: engaged
        named:
          - en: persons engaged, total persons engaged, total employment, number of workers
            fr: effectif employé, personnes occupées, emplois permanents
            es: personal ocupado, personal ocupado total, personas ocupadas
            pt: pessoal ocupado total, pessoas ao serviço, pessoal ao serviço
            ar: عدد المشتغلين, عدد العاملين
            vi: số lao động, tổng số lao động
            id: tenaga kerja, jumlah tenaga kerja
      denominator:
        raw: establishments
        named: [establishments]
      never: [other_establishments]

  - code: CUE-FB4
    name: relative_gdp_per_person
    labels:
      en: GDP per person against the national figure
      fr: PIB par habitant rapporté au niveau national
    definition: >-
      Gross domestic product per resident of the smallest unit with official accounts that
      contains the city, as a percentage of the national figure for the same year, both at current
      prices and from the same producer. Where local accounts give only gross value added, it is
      used for both.
    unit: "%"
    kind: index
    formula: 100 * local / national
    raw:
      local: {unit: LCU per person, about: GDP per person of the place}
      national: {unit: LCU per person, about: GDP per person of the whole country}
    tiers: [city, district, province]
    bounds: [0, null]
    band: [20, 600]
    note: >-
      Accounts are seldom compiled below the province, so the value often describes more than the
      city.
    standard: ISO 37120 profile
    terms:
      en: [GDP per capita, gross regional product per capita]
      fr: [PIB par habitant, PIB régional par habitant]
      ar: [نصيب الفرد من الناتج المحلي الإجمالي, الناتج الداخلي الإجمالي حسب الفرد]
      pt: [PIB per capita, produto interno bruto per capita]
      es: [PIB per cápita, valor agregado bruto per cápita]
      vi: [GRDP bình quân đầu người, tổng sản phẩm trên địa bàn bình quân đầu người]
      id: [PDRB per kapita]
    tables:
      printed:
        - en: GDP per capita as a percentage of the national average,
            GDP per capita relative to national
          fr: PIB par habitant en pourcentage de la moyenne nationale
          es: PIB per cápita como porcentaje del nacional
          pt: PIB per capita em percentagem da média nacional,
            índice de disparidade do PIB per capita
          ar: نصيب الفرد من الناتج كنسبة من المتوسط الوطني
          vi: GRDP bình quân đầu người so với cả nước
          id: PDRB per kapita terhadap nasional
      numerator:
        raw: local
        named: [gdp_per_person]
      denominator:
        raw: national
        named: [gdp_per_person]
        national: true
      never:
        - en: constant prices, growth, real GDP
          fr: prix constants, croissance, en volume
          es: precios constantes, crecimiento, variación
          pt: preços constantes, crescimento, variação
          ar: الأسعار الثابتة, النمو
          vi: giá so sánh, tốc độ tăng
          id: harga konstan, ADHK, pertumbuhan

  - code: CUE-FB5
    name: industrial_zone_occupancy
    labels: {en: Occupancy of industrial zones, fr: Taux d'occupation des zones industrielles}
    definition: >-
      Industrial land sold or leased to firms, as a share of the serviced land for sale or lease
      in all the operating industrial parks and free zones of the place, at the end of the year.
      Roads, common areas and zones that are only planned are left out.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: serviced industrial land that is sold or leased}
    tiers: [city, district]
    bounds: [0, 100]
    band: [2, 100]
    terms:
      en: [industrial park occupancy rate, industrial land leased]
      fr: [taux d'occupation des zones industrielles, taux de commercialisation]
      ar: [نسبة الإشغال بالمناطق الصناعية, الأراضي الصناعية المخصصة]
      pt: [taxa de ocupação do parque industrial, ocupação da zona franca industrial]
      es: [ocupación del parque industrial, ocupación de la zona franca]
      vi: [tỷ lệ lấp đầy khu công nghiệp, diện tích đất công nghiệp đã cho thuê]
      id: [okupansi kawasan industri]
    tables:
      topic:
        - en: industrial park, industrial zone, industrial estate, free zone, special economic zone
          fr: zone industrielle, parc industriel, zone franche
          es: parque industrial, zona industrial, zona franca
          pt: parque industrial, zona industrial, distrito industrial, zona franca
          ar: المناطق الصناعية, المنطقة الحرة, المدينة الصناعية
          vi: khu công nghiệp, KCN, khu chế xuất
          id: kawasan industri, kawasan ekonomi khusus
      printed:
        - en: industrial park occupancy, industrial land occupancy,
            occupancy rate of industrial zones
          fr: taux d'occupation des zones industrielles,
            taux de commercialisation des lots industriels
          es: ocupación de parques industriales, ocupación del suelo industrial
          pt: taxa de ocupação do parque industrial, ocupação dos lotes industriais
          ar: نسبة إشغال المناطق الصناعية
          vi: tỷ lệ lấp đầy
          id: tingkat okupansi kawasan industri
      numerator:
        named:
          - en: leased area, area sold, area allotted, occupied area
            fr: superficie attribuée, superficie vendue, superficie louée
            es: superficie vendida, superficie ocupada, área arrendada
            pt: área ocupada, área vendida, área concessionada
            ar: المساحة المخصصة, المساحة المؤجرة, المساحة المباعة
            vi: diện tích đã cho thuê, đất đã cho thuê
            id: lahan terjual, lahan tersewa
      denominator:
        named:
          - en: leasable area, saleable area, allottable area
            fr: superficie cessible, superficie commercialisable
            es: superficie vendible, área arrendable
            pt: área comercializável, área loteada
            ar: المساحة القابلة للتخصيص, المساحة القابلة للتأجير
            vi: diện tích có thể cho thuê, đất công nghiệp có thể cho thuê
            id: lahan yang dapat dijual, lahan siap jual

  - code: CUE-FB6
    name: national_export_share
    labels: {en: Share of national exports, fr: Part dans les exportations nationales}
    definition: >-
      The free-on-board value of goods exported in one calendar year by firms located in the
      place, as a share of the country's exports of goods in the same year and currency. Services,
      and goods that only pass through the local port or customs post, do not count as local
      exports.
    unit: "%"
    kind: share
    formula: 100 * local / national
    raw:
      local: {unit: LCU, about: goods exported by firms of the place}
      national: {unit: LCU, about: goods exported by the whole country}
    tiers: [city, district, province]
    bounds: [0, 100]
    band: [0, 60]
    note: >-
      The currency cancels, so both figures may be cited in a foreign one.
    terms:
      en: [value of exports, merchandise exports]
      fr: [valeur des exportations, exportations de biens]
      ar: [قيمة الصادرات, الصادرات السلعية]
      pt: [valor das exportações, exportações de bens]
      es: [valor de las exportaciones, exportaciones FOB]
      vi: [kim ngạch xuất khẩu, trị giá hàng hóa xuất khẩu]
      id: [nilai ekspor]
    tables:
      printed:
        - en: share of national exports, share of total exports of the country
          fr: part dans les exportations nationales
          es: participación en las exportaciones nacionales
          pt: participação nas exportações nacionais, participação nas exportações do país
          ar: الحصة من الصادرات الوطنية
          vi: tỷ trọng trong kim ngạch xuất khẩu cả nước
          id: kontribusi terhadap ekspor nasional
      numerator:
        raw: local
        named: [exports]
      denominator:
        raw: national
        named: [exports]
        national: true
      never:
        - part_year
        - en: tonnes, net weight, services, port of exit, customs office
          fr: tonnes, poids net, services, bureau de douane
          es: toneladas, peso neto, servicios, aduana de salida
          pt: toneladas, quilograma, serviços, porto de embarque
          ar: طن, الوزن, الخدمات, المنفذ الجمركي
          vi: khối lượng, dịch vụ, cửa khẩu
          id: berat, volume, jasa, pelabuhan muat
