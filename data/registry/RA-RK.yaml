group: RA-RK
labels: {en: Risk and resilience, fr: Risques et résilience}
indicators:
  - code: RA-RK1
    name: disaster_deaths
    labels: {en: Deaths from disasters, fr: Décès dus aux catastrophes}
    definition: >-
      People dead or missing in the city through floods, storms, earthquakes, landslides and other
      natural hazards in one calendar year, per 100,000 census residents. Epidemics, building
      fires and transport accidents are left out.
    unit: deaths per 100000 people
    kind: rate
    formula: 100000 * deaths / people
    raw:
      deaths: {unit: deaths, about: people dead or missing through natural hazards in one year}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, 100000]
    band: [0, 200]
    note: >-
      One event can dominate a year, so read the value with its period.
    standard: SDG 11.5.1 (component); ISO 37120 safety
    terms:
      en: [disaster deaths, dead and missing]
      fr: [décès dus aux catastrophes, morts et disparus]
      ar: [وفيات الكوارث الطبيعية, الوفيات والمفقودون]
      pt: [óbitos por calamidades, mortos e desaparecidos]
      es: [fallecidos por desastres, fallecidos y desaparecidos]
      vi: [số người chết và mất tích, thiệt hại về người do thiên tai]
      id: [korban meninggal dan hilang akibat bencana]
    tables:
      topic: [natural_hazards]
      printed:
        - en: disaster deaths per 100000, disaster mortality rate
          fr: décès dus aux catastrophes pour 100000
          es: muertes por desastres por cada 100000
          pt: óbitos por desastres por 100 mil
          ar: وفيات الكوارث لكل 100000
          vi: số người chết do thiên tai trên 100000 dân
          id: korban meninggal akibat bencana per 100000
      numerator:
        raw: deaths
        named:
          - en: dead and missing, dead or missing, deaths and missing persons
            fr: morts et disparus, décès et disparus
            es: muertos y desaparecidos, fallecidos y desaparecidos
            pt: mortos e desaparecidos, óbitos e desaparecidos
            ar: الوفيات والمفقودون
            vi: người chết và mất tích
            id: meninggal dan hilang
        add:
          - deaths
          - en: missing, missing persons
            fr: disparus
            es: desaparecidos
            pt: desaparecidos
            ar: المفقودون
            vi: mất tích
            id: hilang
      never: [injured, other_hazards]

  - code: RA-RK2
    name: disaster_housing_damage
    labels: {en: Dwellings damaged by disasters, fr: Logements sinistrés}
    definition: >-
      Dwellings destroyed or structurally damaged by natural hazards in one calendar year, per
      10,000 census residents. Dwellings that were flooded without structural damage, and losses
      to building fires, are left out.
    unit: dwellings per 10000 people
    kind: rate
    formula: 10000 * dwellings / people
    raw:
      dwellings:
        unit: dwellings
        about: dwellings destroyed or damaged by natural hazards in one year
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, 20000]
    band: [0, 1500]
    note: >-
      One event can dominate a year, so read the value with its period.
    standard: SDG 11.5.2 (related)
    terms:
      en: [houses destroyed, houses damaged]
      fr: [habitations détruites, maisons endommagées, logements sinistrés]
      ar: [المساكن المتضررة, المنازل المنهارة]
      pt: [casas destruídas, casas parcialmente destruídas]
      es: [viviendas destruidas, viviendas afectadas]
      vi: [nhà bị sập đổ, nhà bị hư hỏng]
      id: [rumah rusak akibat bencana]
    tables:
      topic: [natural_hazards]
      numerator:
        raw: dwellings
        named:
          - en: houses destroyed or damaged, houses damaged or destroyed, total damaged houses
            fr: logements détruits ou endommagés
            es: viviendas destruidas y dañadas, viviendas destruidas y averiadas
            pt: casas destruídas ou danificadas
            ar: المساكن المهدمة والمتضررة
            vi: nhà bị sập đổ và hư hỏng, nhà bị thiệt hại
            id: rumah rusak, jumlah rumah rusak
        add:
          - en: houses destroyed, houses damaged, totally damaged, partially damaged
            fr: maisons détruites, maisons endommagées, logements détruits, logements endommagés,
              maisons effondrées
            es: viviendas destruidas, viviendas dañadas, viviendas averiadas,
              viviendas inhabitables
            pt: casas totalmente destruídas, casas parcialmente destruídas,
              unidades habitacionais destruídas, unidades habitacionais danificadas
            ar: منازل مهدمة, منازل متضررة, انهيار كلي, انهيار جزئي
            vi: nhà sập, nhà bị cuốn trôi, nhà hư hỏng, nhà tốc mái
            id: rusak berat, rusak sedang, rusak ringan
      never:
        - other_hazards
        - en: houses flooded, schools, cost
          fr: maisons inondées, écoles, coût
          es: viviendas anegadas, escuelas, costo
          pt: casas inundadas, escolas, prejuízo
          ar: منازل مغمورة, المدارس, التكلفة
          vi: nhà bị ngập, trường học, giá trị thiệt hại
          id: terendam, sekolah, kerugian

  - code: RA-RK3
    name: hazard_zone_population
    labels: {en: Residents of designated hazard zones, fr: Population en zone à risque}
    definition: >-
      People living in zones that an official plan or hazard map in force designates as at high
      risk of flooding, landslide or coastal erosion, as a share of the census population. A
      person in several zones counts once.
    unit: "%"
    kind: share
    formula: 100 * exposed / people
    raw:
      exposed: {unit: people, about: residents of officially designated high-risk zones}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, 100]
    band: [0, 80]
    comparable: false
    note: >-
      Each authority sets its own threshold for high risk.
    terms:
      en: [population in flood-prone areas, population in high-risk zones]
      fr: [population en zone inondable, population exposée aux risques]
      ar: [السكان المعرضون لخطر الفيضانات, سكان المناطق المعرضة للمخاطر]
      pt: [população em zonas de risco, população exposta a inundações]
      es: [población en zonas de riesgo, población expuesta a inundaciones]
      vi: [dân số vùng nguy cơ cao, số dân trong vùng ngập lụt]
      id: [penduduk di kawasan rawan bencana]
    tables:
      printed:
        - en: share of population in high-risk zones,
            percentage of population in hazard-prone areas
          fr: part de la population en zone à risque
          es: porcentaje de población en zonas de alto riesgo
          pt: percentual da população em áreas de risco
          ar: نسبة السكان في المناطق المعرضة للخطر
          vi: tỷ lệ dân số trong vùng nguy cơ cao
          id: persentase penduduk di kawasan rawan bencana
      numerator:
        raw: exposed
        named:
          - en: population in high-risk zones, population in hazard zones,
              population in flood-prone areas, exposed population
            fr: population en zone à risque, population en zone inondable, population exposée
            es: población en zonas de alto riesgo, población en zonas de riesgo, población expuesta
            pt: população em áreas de risco, moradores em áreas de risco, população exposta
            ar: السكان في المناطق الخطرة, السكان المعرضون للخطر
            vi: dân số trong vùng nguy cơ cao, số người sống trong vùng thiên tai
            id: penduduk di kawasan rawan bencana, penduduk terpapar
      never: [households]

  - code: RA-RK4
    name: firefighter_density
    labels: {en: Firefighters, fr: Sapeurs-pompiers}
    definition: >-
      Full-time paid firefighters posted at stations in the city at the end of the year, whoever
      employs them, per 100,000 census residents. Volunteers, office staff and the private
      brigades of ports, airports and factories are left out.
    unit: firefighters per 100000 people
    kind: rate
    formula: 100000 * firefighters / people
    raw:
      firefighters: {unit: firefighters, about: full-time paid firefighters posted in the city}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city]
    bounds: [0, 100000]
    band: [0.5, 300]
    standard: ISO 37120 safety
    terms:
      en: [firefighters, fire service personnel]
      fr: [sapeurs-pompiers, effectif de la protection civile]
      ar: [رجال الإطفاء, عناصر الوقاية المدنية, أفراد الحماية المدنية]
      pt: [bombeiros, efectivo do corpo de bombeiros]
      es: [bomberos rentados, personal del cuerpo de bomberos]
      vi: [lính cứu hỏa, cảnh sát phòng cháy chữa cháy]
      id: [petugas pemadam kebakaran]
    tables:
      printed:
        - en: firefighters per 100000
          fr: pompiers pour 100000 habitants
          es: bomberos por cada 100000 habitantes
          pt: bombeiros por 100 mil habitantes
          ar: رجال الإطفاء لكل 100000
          vi: lính cứu hỏa trên 100000 dân
          id: petugas pemadam per 100000 penduduk
      numerator:
        raw: firefighters
        named:
          - en: firefighters, fire fighters, firemen, fire service personnel, fire officers
            fr: sapeurs-pompiers, pompiers professionnels, effectif de la protection civile
            es: número de bomberos, bomberos rentados, bomberos remunerados, bomberos profesionales
            pt: número de bombeiros, bombeiros profissionais, efetivo de bombeiros
            ar: رجال الإطفاء, أفراد الدفاع المدني, عناصر الوقاية المدنية
            vi: lính cứu hỏa, cán bộ chiến sĩ phòng cháy chữa cháy
            id: petugas pemadam kebakaran, personel damkar
      never:
        - en: volunteer, stations, vehicles, calls
          fr: volontaires, casernes, véhicules, interventions
          es: voluntarios, estaciones, vehículos, emergencias atendidas
          pt: voluntários, quartéis, viaturas, ocorrências
          ar: المتطوعون, مراكز, سيارات, تدخلات
          vi: tình nguyện, dân phòng, xe chữa cháy
          id: relawan, pos, mobil

  - code: RA-RK5
    name: fine_particulates
    labels: {en: Fine particulate matter (PM2.5), fr: "Particules fines (PM2,5)"}
    definition: >-
      The annual mean concentration of particles up to 2.5 micrometres across in outdoor air, as
      published for the city from its fixed monitoring stations, for one calendar year. Short
      campaigns, PM10 and estimates from satellites or models do not count.
    unit: µg per m³
    kind: ratio
    formula: concentration
    raw:
      concentration: {unit: µg per m³, about: annual mean PM2.5 at monitoring stations}
    tiers: [city]
    bounds: [0, 1000]
    band: [3, 200]
    standard: SDG 11.6.2; ISO 37120 environment and climate change
    terms:
      en: [PM2.5, fine particulate matter]
      fr: ["PM2,5", particules fines]
      ar: [الجسيمات الدقيقة, الجسيمات العالقة أقل من 2.5 ميكرومتر]
      pt: ["PM2,5", partículas finas]
      es: ["PM2,5", material particulado fino]
      vi: ["bụi PM2,5", nồng độ bụi mịn]
      id: [konsentrasi PM2.5, partikulat halus]
    tables:
      printed:
        - en: PM2.5, PM25, fine particulate matter, annual mean PM2.5
          fr: particules fines, moyenne annuelle PM2.5
          es: material particulado fino, MP2.5, promedio anual PM2.5
          pt: partículas inaláveis finas, MP2.5, média anual PM2.5
          ar: الجسيمات الدقيقة, الجسيمات العالقة أقل من 2.5 ميكرون
          vi: bụi mịn, bụi PM2.5
          id: partikulat halus, konsentrasi PM2.5
      never:
        - en: 24-hour, daily, maximum, guideline, limit, emissions, satellite, exceedances
          fr: journalière, maximum, valeur limite, émissions, satellite, dépassements
          es: 24 horas, diario, máximo, límite, emisiones, satelital, excedencias
          pt: 24 horas, diária, máxima, padrão, emissões, satélite, ultrapassagens
          ar: اليومي, الحد الأقصى, الحد المسموح, انبعاثات
          vi: 24 giờ, lớn nhất, quy chuẩn, phát thải
          id: harian, maksimum, baku mutu, emisi
