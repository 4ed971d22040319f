group: RA-PL
labels: {en: Planning and land, fr: Urbanisme et foncier}
indicators:
  - code: RA-PL1
    name: plan_coverage
    labels: {en: Land under an approved plan, fr: Couverture en documents d'urbanisme}
    definition: >-
      Land covered by an approved, legally binding land-use or zoning plan in force at the end of
      the year, as a share of the municipality's area. Drafts, expired plans and strategies that
      bind no parcel are left out, as are rates that count municipalities instead of land.
    unit: "%"
    kind: share
    formula: share
    raw:
      share: {unit: "%", about: municipal area under a binding land-use plan}
    tiers: [city, district]
    bounds: [0, 100]
    band: [2, 100]
    standard: ISO 37120 urban planning
    terms:
      en: [area covered by local plans, planning scheme coverage]
      fr: [couverture en documents d'urbanisme, superficie couverte par le plan d'aménagement]
      ar: [التغطية بوثائق التعمير, المساحة المغطاة بالمخططات التفصيلية]
      pt: [área coberta por planos de pormenor, cobertura de planos de urbanização]
      es: [superficie con plan de uso y gestión del suelo, cobertura de zonificación]
      vi: [tỷ lệ phủ kín quy hoạch, tỷ lệ phủ kín quy hoạch phân khu]
      id: [rencana detail tata ruang, RDTR]
    tables:
      printed:
        - en: area covered by a land-use plan, zoning coverage, planning scheme coverage
          fr: superficie couverte par un plan d'aménagement,
            territoire couvert par un document d'urbanisme
          es: superficie con plan de uso de suelo, suelo cubierto por el plan regulador
          pt: área coberta por plano de urbanização, área coberta por zoneamento
          ar: نسبة المساحة المغطاة بمخطط, نسبة التغطية بتصاميم التهيئة
          vi: tỷ lệ phủ kín quy hoạch phân khu, tỷ lệ phủ kín quy hoạch
          id: cakupan wilayah RDTR, luas wilayah dengan RDTR
      never:
        - en: draft, target, number of municipalities
          fr: en cours d'étude, objectif, nombre de communes
          es: en elaboración, meta, número de municipios
          pt: em elaboração, meta, número de municípios
          ar: قيد الإعداد, المستهدف, عدد الجماعات
          vi: dự thảo, mục tiêu
          id: rancangan, target

  - code: RA-PL2
    name: building_permits
    labels: {en: Building permits issued, fr: Permis de construire délivrés}
    definition: >-
      Permits issued in one calendar year for new buildings and extensions of any use, per 10,000
      census residents. A permit counts once however many dwellings it covers. Applications,
      renewals and permits to repair or demolish are left out.
    unit: permits per 10000 people
    kind: rate
    formula: 10000 * permits / people
    raw:
      permits: {unit: permits, about: building permits issued in one year}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city, district]
    bounds: [0, 10000]
    band: [0.2, 400]
    terms:
      en: [building permits issued, development permits approved]
      fr: [autorisations de construire, permis de construire délivrés]
      ar: [رخص البناء, تراخيص البناء الصادرة]
      pt: [licenças de construção, licenças de construção emitidas]
      es: [permisos de construcción, permisos de edificación]
      vi: [giấy phép xây dựng, số giấy phép xây dựng đã cấp]
      id: [izin mendirikan bangunan, persetujuan bangunan gedung]
    tables:
      numerator:
        raw: permits
        named:
          - en: building permits, building permits issued, construction permits,
              development permits, building plans approved, building plans passed
            fr: permis de construire, autorisations de construire, permis de bâtir
            es: permisos de construcción, licencias de construcción, licencias de edificación,
              permisos de edificación
            pt: licenças de construção, alvarás de construção, edifícios licenciados
            ar: رخص البناء, تراخيص البناء, رخص الأبنية
            vi: giấy phép xây dựng
            id: izin mendirikan bangunan, IMB, persetujuan bangunan gedung, PBG
      never:
        - part_year
        - receipts
        - en: applications, floor area, value, fees, days, demolition
          fr: demandes, surface, valeur, droits, jours, démolir
          es: solicitudes, superficie, valor, derechos, días, demolición
          pt: pedidos, área, valor, taxas, dias, demolição
          ar: طلبات, المساحة, القيمة, رسوم, أيام, الهدم
          vi: hồ sơ tiếp nhận, diện tích, lệ phí
          id: permohonan, luas, nilai, retribusi

  - code: RA-PL3
    name: permit_processing_time
    labels: {en: Time to obtain a building permit, fr: Délai d'obtention du permis de construire}
    definition: >-
      Mean calendar days from a complete application to the decision, over the building permits
      decided in one year. Legal deadlines and service targets do not count.
    unit: days
    kind: ratio
    formula: delay
    raw:
      delay: {unit: days, about: observed mean time from application to decision}
    tiers: [city, district]
    bounds: [0, 3650]
    band: [2, 400]
    terms:
      en: [building permit processing time, days to obtain a permit]
      fr: [délai moyen d'instruction, délai de délivrance du permis de construire]
      ar: [متوسط آجال تسليم رخص البناء, مدة استخراج رخصة البناء]
      pt: [tempo médio de licenciamento, tempo de emissão da licença de construção]
      es: [tiempo promedio de aprobación de permisos, días para obtener el permiso de construcción]
      vi: [thời gian cấp giấy phép xây dựng, thời gian giải quyết hồ sơ cấp phép]
      id: [waktu penerbitan izin bangunan]
    tables:
      printed:
        - en: average time to issue a building permit, building permit processing time,
            days to process a building permit
          fr: délai moyen de délivrance du permis de construire,
            délai moyen d'instruction des permis
          es: tiempo promedio de emisión de licencias de construcción,
            días para obtener el permiso de construcción
          pt: tempo médio de emissão de licença de construção, prazo médio de licenciamento
          ar: متوسط مدة إصدار رخصة البناء, متوسط أجل تسليم رخص البناء
          vi: thời gian cấp phép xây dựng trung bình
          id: rata-rata waktu penerbitan IMB, rata-rata waktu penerbitan PBG
      never:
        - en: target, statutory, legal deadline
          fr: objectif, délai légal, réglementaire
          es: meta, plazo legal
          pt: meta, prazo legal
          ar: المستهدف, الأجل القانوني
          vi: mục tiêu, theo quy định
          id: target, standar pelayanan

  - code: RA-PL4
    name: titled_parcel_share
    labels: {en: Parcels with a registered title, fr: Parcelles dotées d'un titre enregistré}
    definition: >-
      Parcels with a registered title, lease or land-use right certificate, as a share of all
      parcels in the municipality's cadastre or land inventory at the same date. Pending
      applications, sale receipts and unregistered customary rights do not count as titles.
    unit: "%"
    kind: share
    formula: 100 * titled / parcels
    raw:
      titled: {unit: parcels, about: parcels with a registered title or use right}
      parcels: {unit: parcels, about: all parcels in the cadastre or land inventory}
    tiers: [city, district]
    bounds: [0, 100]
    band: [1, 100]
    standard: SDG 1.4.2 (related)
    terms:
      en: [registered parcels, land titles registered]
      fr: [titres fonciers, parcelles immatriculées, arrêtés de concession définitive]
      ar: [الرسوم العقارية, العقارات المحفظة, العقارات المسجلة]
      pt: [parcelas com DUAT, talhões regularizados, títulos de DUAT]
      es: [predios con escritura, predios legalizados, predios catastrados]
      vi: [giấy chứng nhận quyền sử dụng đất, số thửa đất đã cấp giấy chứng nhận]
      id: [bidang tanah bersertifikat]
    tables:
      topic:
        - en: parcels, plots, cadastre, land registry
          fr: parcelles, cadastre, foncier
          es: predios, lotes, catastro
          pt: parcelas, talhões, lotes, cadastro
          ar: قطع الأراضي, السجل العقاري, التحفيظ العقاري
          vi: thửa đất, địa chính
          id: bidang tanah, pertanahan
      printed:
        - en: share of titled parcels, percentage of parcels registered
          fr: taux d'immatriculation foncière, part des parcelles titrées
          es: porcentaje de predios titulados, porcentaje de predios con escritura
          pt: percentagem de parcelas tituladas, percentagem de parcelas com DUAT
          ar: نسبة الأراضي المسجلة, نسبة العقارات المحفظة
          vi: tỷ lệ cấp giấy chứng nhận quyền sử dụng đất
          id: persentase bidang tanah bersertifikat
      numerator:
        raw: titled
        named:
          - en: titled, with title, registered parcels
            fr: titrées, immatriculées, avec titre foncier
            es: titulados, con título, con escritura
            pt: tituladas, com título, com DUAT
            ar: المسجلة, المحفظة
            vi: đã cấp giấy chứng nhận
            id: bersertifikat, terdaftar
      denominator:
        raw: parcels
        named:
          - total
          - en: total parcels, number of parcels
            fr: nombre de parcelles, total des parcelles
            es: total de predios, número de predios
            pt: total de parcelas, número de parcelas
            ar: إجمالي القطع, عدد القطع
            vi: tổng số thửa
            id: jumlah bidang
      others:
        - en: untitled, without title, unregistered
          fr: non titrées, sans titre, non immatriculées
          es: sin título, sin escritura
          pt: sem título, sem DUAT
          ar: غير المسجلة, غير المحفظة
          vi: chưa cấp giấy chứng nhận
          id: belum bersertifikat, belum terdaftar
